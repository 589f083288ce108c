/** A provider for files, directories and lines on the local disk. */
@NullMarked
package dev.loam.samples.local;

import org.jspecify.annotations.NullMarked;
