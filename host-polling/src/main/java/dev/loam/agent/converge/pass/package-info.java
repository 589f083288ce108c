/** What a worker does with one task. Internal. */
@NullMarked
package dev.loam.agent.converge.pass;

import org.jspecify.annotations.NullMarked;
