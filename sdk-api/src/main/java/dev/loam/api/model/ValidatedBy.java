package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Checks a member, or a whole model, with the author's own code once its value is wholly known. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE})
public @interface ValidatedBy {
  /**
   * Returns the check, whose type argument is the type of the model or the member. For an {@code
   * Optional<T>} that is {@code T}, since only a present value is checked.
   */
  Class<? extends Validator<?>> value();
}
