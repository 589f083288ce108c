package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Bounds the characters in a string or the elements in a collection. A collection that may not be
 * empty is required.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface Size {
  /** Returns the least allowed. */
  int min() default 0;

  /** Returns the most allowed. */
  int max() default Integer.MAX_VALUE;
}
