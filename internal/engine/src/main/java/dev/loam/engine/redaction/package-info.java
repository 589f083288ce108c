/** Keeps secrets out of logs and errors. Internal to Loam. */
@NullMarked
package dev.loam.engine.redaction;

import org.jspecify.annotations.NullMarked;
