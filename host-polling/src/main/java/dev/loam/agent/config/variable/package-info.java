/** The variables of a configuration, and where their values come from. Internal. */
@NullMarked
package dev.loam.agent.config.variable;

import org.jspecify.annotations.NullMarked;
