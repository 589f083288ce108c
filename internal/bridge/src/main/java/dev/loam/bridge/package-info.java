/** Runs an existing Terraform provider binary as a lifecycle. Internal to Loam. */
@NullMarked
package dev.loam.bridge;

import org.jspecify.annotations.NullMarked;
