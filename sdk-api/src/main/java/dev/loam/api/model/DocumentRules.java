package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives rules for places in a {@link dev.loam.api.Document}. A place is written as {@code
 * config.zone}, {@code disks[0]} or {@code labels["a.b"]}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface DocumentRules {
  /** Returns the places whose change replaces the resource. */
  String[] replaces() default {};

  /** Returns the places that users may set only in the sensitive attribute. */
  String[] secrets() default {};
}
