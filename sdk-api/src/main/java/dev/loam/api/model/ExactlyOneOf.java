package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Requires exactly one of some members to be set. An empty collection counts as not set. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(ExactlyOneOf.Several.class)
public @interface ExactlyOneOf {
  /** Returns the Java names of the members. */
  String[] value();

  /** Holds the annotation when it is repeated. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface Several {
    /** Returns each use. */
    ExactlyOneOf[] value();
  }
}
