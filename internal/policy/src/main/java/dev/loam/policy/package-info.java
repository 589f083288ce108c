/** Reads a policy file, and evaluates its rules. Internal to Loam. */
@NullMarked
package dev.loam.policy;

import org.jspecify.annotations.NullMarked;
