/** Errors and warnings for users. Internal to Loam. */
@NullMarked
package dev.loam.engine.diagnostic;

import org.jspecify.annotations.NullMarked;
