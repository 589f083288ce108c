package dev.loam.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test, in place of {@code @Test}, that runs once on each of some hosts. A {@link
 * ProviderExtension} gives it its {@link Scenario}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(HostInvocations.class)
public @interface OnHosts {
  /** Returns the hosts. */
  TestHost[] value();
}
