/**
 * Annotations for models: the records, Immutables types and Kotlin data classes from which Loam
 * derives schemas. A class that an annotation names needs a constructor with no parameters. An
 * annotation that has no effect where it is written fails the build.
 */
@NullMarked
package dev.loam.api.model;

import org.jspecify.annotations.NullMarked;
