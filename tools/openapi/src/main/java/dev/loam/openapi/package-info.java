/**
 * Generates a provider from an OpenAPI document. Only {@link dev.loam.openapi.OpenApiContract} is
 * for authors.
 */
@NullMarked
package dev.loam.openapi;

import org.jspecify.annotations.NullMarked;
