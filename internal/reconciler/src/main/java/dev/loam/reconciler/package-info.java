/**
 * Terraform core's job for one resource, and the scheduler that repeats it. The agent and the
 * controller share both. Internal to Loam.
 */
@NullMarked
package dev.loam.reconciler;

import org.jspecify.annotations.NullMarked;
