/** YAML, read with the line that each value is on, and printed. Internal. */
@NullMarked
package dev.loam.expressions.yaml;

import org.jspecify.annotations.NullMarked;
