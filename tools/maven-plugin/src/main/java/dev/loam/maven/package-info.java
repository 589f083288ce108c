/** Loam's Maven goals, and the packaging behind them. */
@NullMarked
package dev.loam.maven;

import org.jspecify.annotations.NullMarked;
