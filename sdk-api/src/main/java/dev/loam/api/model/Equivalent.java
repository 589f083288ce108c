package dev.loam.api.model;

import dev.loam.schema.Equivalence;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says which spellings of a string mean the same, by the author's own rule. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface Equivalent {
  /** Returns the rule. */
  Class<? extends Equivalence> value();
}
