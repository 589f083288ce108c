/** Writes resources as Java. */
@NullMarked
package dev.loam.openapi.source;

import org.jspecify.annotations.NullMarked;
