/** Planned changes, and what becomes of them. Internal. */
@NullMarked
package dev.loam.reconciler.change;

import org.jspecify.annotations.NullMarked;
