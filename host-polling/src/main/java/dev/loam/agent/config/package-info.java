/** Reads and checks the agent's configuration. Internal to Loam. */
@NullMarked
package dev.loam.agent.config;

import org.jspecify.annotations.NullMarked;
