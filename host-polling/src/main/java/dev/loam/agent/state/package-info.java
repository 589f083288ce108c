/** The agent's state file, a SQLite database. Internal to Loam. */
@NullMarked
package dev.loam.agent.state;

import org.jspecify.annotations.NullMarked;
