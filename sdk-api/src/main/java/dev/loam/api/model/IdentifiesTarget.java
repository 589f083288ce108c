package dev.loam.api.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a provider setting, such as an endpoint or a region, that says which system the provider
 * talks to. When it changes, the agent and the controller stop instead of creating everything
 * again. A {@link java.nio.file.Path} counts by its absolute form, and any equivalence that the
 * setting has applies to that. A client that can ask the system who it is should also declare
 * {@link dev.loam.api.Connected#targetId}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
public @interface IdentifiesTarget {}
