/** Reads Swagger 2.0 and OpenAPI 3 into one form that remembers each line. */
@NullMarked
package dev.loam.openapi.document;

import org.jspecify.annotations.NullMarked;
