/** Tasks, and what the graph and its workers share. Internal. */
@NullMarked
package dev.loam.agent.converge.work;

import org.jspecify.annotations.NullMarked;
