/**
 * How hosts and providers are found, and the launcher that brings them together. Internal to Loam.
 */
@NullMarked
package dev.loam.launcher;

import org.jspecify.annotations.NullMarked;
