/** Loam's Maven goals, and the packaging behind them. The classes are internal. */
@NullMarked
package dev.loam.maven;

import org.jspecify.annotations.NullMarked;
