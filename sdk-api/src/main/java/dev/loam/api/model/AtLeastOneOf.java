package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Requires at least one of some members to be set. An empty collection counts as not set. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(AtLeastOneOf.Several.class)
public @interface AtLeastOneOf {
  /** Returns the Java names of the members. */
  String[] value();

  /** Holds the annotation when it is repeated. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface Several {
    /** Returns each use. */
    AtLeastOneOf[] value();
  }
}
