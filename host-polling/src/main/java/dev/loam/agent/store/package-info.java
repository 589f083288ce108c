/**
 * Where the agent's state is kept: a SQLite file or a PostgreSQL schema. Both have the same tables
 * of text. Internal to Loam.
 */
@NullMarked
package dev.loam.agent.store;

import org.jspecify.annotations.NullMarked;
