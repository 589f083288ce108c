/** The commands that only {@code loam} has, because they read the input of every host. Internal. */
@NullMarked
package dev.loam.cli;

import org.jspecify.annotations.NullMarked;
