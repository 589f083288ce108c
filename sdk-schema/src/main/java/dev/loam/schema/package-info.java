/**
 * Terraform's value model and the schemas that describe resources. Everything here is immutable.
 */
@NullMarked
package dev.loam.schema;

import org.jspecify.annotations.NullMarked;
