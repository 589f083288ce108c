/** A provider whose resources are scripts, with the schema of scottwinkler/shell 1.7. */
@NullMarked
package dev.loam.samples.shell;

import org.jspecify.annotations.NullMarked;
