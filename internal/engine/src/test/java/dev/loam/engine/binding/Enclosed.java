package dev.loam.engine.binding;

import org.immutables.value.Value;

/**
 * A model of {@link ImmutablesModelsTest}. Immutables takes only a top-level class as enclosing.
 */
@Value.Enclosing
@Value.Style(typeImmutableEnclosing = "*Values", typeImmutableNested = "*Value")
interface Enclosed {
  @Value.Immutable
  interface Inner extends ImmutablesModelsTest.Members {}
}
