/** The nodes of the graph, their edges, and when each is due. Internal. */
@NullMarked
package dev.loam.agent.converge.node;

import org.jspecify.annotations.NullMarked;
