/** The export command, which reads the input of every host. Internal. */
@NullMarked
package dev.loam.export;

import org.jspecify.annotations.NullMarked;
