package dev.loam.api.model;

import dev.loam.schema.WhenUnset;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an {@code Optional} argument that the server fills in. A configured value always wins.
 * Otherwise {@code create} and {@code update} can give the value in a result of the same name.
 * {@code read} reports it in the arguments, as it does any other.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface ServerDefault {
  /**
   * Returns what follows when the user stops setting an argument that a create or an update has
   * sent.
   */
  WhenUnset whenUnset() default WhenUnset.KEEP;
}
