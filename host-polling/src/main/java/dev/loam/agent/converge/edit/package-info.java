/** The judging of a whole edit: its holds, its limit and its order. Internal. */
@NullMarked
package dev.loam.agent.converge.edit;

import org.jspecify.annotations.NullMarked;
