/**
 * The process's log, and the redaction that keeps secrets out of it and out of errors. Internal to
 * Loam.
 */
@NullMarked
package dev.loam.engine.log;

import org.jspecify.annotations.NullMarked;
