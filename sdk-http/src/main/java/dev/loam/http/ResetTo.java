package dev.loam.http;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says what an {@link HttpResource} sends when the user removes an argument, in place of what
 * {@link Endpoints#clearWith} says.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface ResetTo {
  /** Returns the value as JSON, such as {@code null}, {@code 30} or {@code "\"main\""}. */
  String value();
}
