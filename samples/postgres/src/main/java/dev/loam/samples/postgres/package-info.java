/** A provider for PostgreSQL's roles, databases and grants, over JDBC. */
@NullMarked
package dev.loam.samples.postgres;

import org.jspecify.annotations.NullMarked;
