/** Runs the polling agent inside a Java application. Start at {@link dev.loam.agent.Agent}. */
@NullMarked
package dev.loam.agent;

import org.jspecify.annotations.NullMarked;
