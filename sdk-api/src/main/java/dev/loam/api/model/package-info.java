/**
 * Annotations for models: the records and Immutables types from which Loam derives schemas. A class
 * that an annotation names needs a constructor with no parameters.
 */
@NullMarked
package dev.loam.api.model;

import org.jspecify.annotations.NullMarked;
