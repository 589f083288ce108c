/** Runs an author's provider in this process, as a lifecycle. Internal to Loam. */
@NullMarked
package dev.loam.engine.provider;

import org.jspecify.annotations.NullMarked;
