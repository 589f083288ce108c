package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Bounds a number, or each number in a collection. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface Range {
  /** Returns the lowest value allowed. */
  double min() default Double.NEGATIVE_INFINITY;

  /** Returns the highest value allowed. */
  double max() default Double.POSITIVE_INFINITY;
}
