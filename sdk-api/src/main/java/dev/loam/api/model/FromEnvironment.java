package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Reads an environment variable when the user gives no value, ahead of any {@link Default}. Its
 * text is read as that of a default is. A collection of plain values may be written {@code a,b},
 * and a map {@code k=v,l=w}. An empty variable counts as unset.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface FromEnvironment {
  /** Returns the name of the variable. */
  String value();
}
