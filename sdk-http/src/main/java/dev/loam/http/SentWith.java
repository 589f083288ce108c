package dev.loam.http;

import dev.loam.api.Operation;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says which requests of an {@link HttpResource} have a member in their body. Without it, the
 * create has each argument that is not in its path, and so does the update, unless the argument is
 * {@code @Replaces}.
 *
 * <p>An argument that only the update takes is sent in a second call, just after the create. A
 * result that is sent with nothing is left out of a {@linkplain Endpoints.Send#MERGED merged}
 * update.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface SentWith {
  /** Returns {@code CREATE}, {@code UPDATE}, both or neither. */
  Operation[] value();
}
