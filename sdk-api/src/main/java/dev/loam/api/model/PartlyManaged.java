package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a map of which the user manages only the keys that they set, such as a topic's settings.
 *
 * <p>{@code read} and {@code load} return the whole map, and Loam keeps the user's keys. The others
 * are never drift and never in a plan. In {@code update}, a key that the prior arguments have and
 * the new ones lack is one that the user has removed: reset it, and leave alone those that neither
 * has.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface PartlyManaged {}
