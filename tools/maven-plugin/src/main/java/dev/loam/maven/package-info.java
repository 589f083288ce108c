/** Loam's Maven goals. The classes are internal. */
@NullMarked
package dev.loam.maven;

import org.jspecify.annotations.NullMarked;
