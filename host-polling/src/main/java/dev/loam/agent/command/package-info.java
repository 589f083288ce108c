/** The agent's command line. Internal to Loam. */
@NullMarked
package dev.loam.agent.command;

import org.jspecify.annotations.NullMarked;
