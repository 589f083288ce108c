/** Cancellation, pauses, rate limits and background threads. Internal to Loam. */
@NullMarked
package dev.loam.engine.concurrent;

import org.jspecify.annotations.NullMarked;
