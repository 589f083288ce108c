/** A provider that runs Terraform modules with the real terraform or tofu. */
@NullMarked
package dev.loam.samples.module;

import org.jspecify.annotations.NullMarked;
