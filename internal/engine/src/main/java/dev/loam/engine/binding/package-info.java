/**
 * Derives schemas from authors' classes, and converts between their instances and values. Internal
 * to Loam.
 */
@NullMarked
package dev.loam.engine.binding;

import org.jspecify.annotations.NullMarked;
