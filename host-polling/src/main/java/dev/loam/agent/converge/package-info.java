/** Walks the graph of resources, once or for ever. Internal to Loam. */
@NullMarked
package dev.loam.agent.converge;

import org.jspecify.annotations.NullMarked;
