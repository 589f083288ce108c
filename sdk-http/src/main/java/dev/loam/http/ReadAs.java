package dev.loam.http;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says where an answer has a member of an {@link HttpResource}, if not under the key that it is
 * sent with.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface ReadAs {
  /**
   * Returns the keys, with dots between them, such as {@code owner.login}. In a list, a key is
   * looked up in each element. An empty text says that no answer has the member.
   */
  String value();
}
