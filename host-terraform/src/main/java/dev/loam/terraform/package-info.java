/** Serves a provider to Terraform and OpenTofu over plugin protocol 6. Internal to Loam. */
@NullMarked
package dev.loam.terraform;

import org.jspecify.annotations.NullMarked;
