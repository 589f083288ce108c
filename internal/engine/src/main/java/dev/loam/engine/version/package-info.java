/** Version numbers and constraints. Internal to Loam. */
@NullMarked
package dev.loam.engine.version;

import org.jspecify.annotations.NullMarked;
