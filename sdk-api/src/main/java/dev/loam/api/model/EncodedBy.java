package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stores a type that Loam does not know as one that it does. On a member it applies wherever the
 * codec's type occurs in the member's type. On a type it applies to each use.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE})
public @interface EncodedBy {
  /** Returns the codec. */
  Class<? extends Codec<?, ?>> value();
}
