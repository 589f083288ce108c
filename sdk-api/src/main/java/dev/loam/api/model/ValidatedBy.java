package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Checks a member, or a whole model, with the author's own code once its value is wholly known. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.TYPE})
public @interface ValidatedBy {
  /** Returns the check, whose type argument is the type of the member or the model. */
  Class<? extends Validator<?>> value();
}
