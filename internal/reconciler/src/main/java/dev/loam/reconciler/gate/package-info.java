/** The safety rules for one step, as a pure function. Internal. */
@NullMarked
package dev.loam.reconciler.gate;

import org.jspecify.annotations.NullMarked;
