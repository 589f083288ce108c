/**
 * Evaluates a parsed CEL expression on Loam's own values, within one budget. CEL's library parses
 * and checks an expression, and computes the functions of strings, numbers and times. Internal.
 */
@NullMarked
package dev.loam.expressions.eval;

import org.jspecify.annotations.NullMarked;
