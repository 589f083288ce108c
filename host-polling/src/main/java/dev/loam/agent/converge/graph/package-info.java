/** The state machine that decides which resources get a pass. Internal. */
@NullMarked
package dev.loam.agent.converge.graph;

import org.jspecify.annotations.NullMarked;
