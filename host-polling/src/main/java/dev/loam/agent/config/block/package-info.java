/** The blocks of a configuration: one for each instance, provider and output. Internal. */
@NullMarked
package dev.loam.agent.config.block;

import org.jspecify.annotations.NullMarked;
