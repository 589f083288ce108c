/** Expressions in CEL: its functions, its limits, and what an expression reads. Internal. */
@NullMarked
package dev.loam.expressions.cel;

import org.jspecify.annotations.NullMarked;
