/** The file in which an author lists resources, and says what a document leaves out. */
@NullMarked
package dev.loam.openapi.config;

import org.jspecify.annotations.NullMarked;
