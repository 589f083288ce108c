package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import org.jspecify.annotations.Nullable;

/** The type of a function's result, which need not be a model. */
public final class ResultType {
  private final Binding binding;

  /**
   * Reads a Java type.
   *
   * @throws DefinitionException if Loam cannot store it
   */
  public ResultType(java.lang.reflect.Type type, String place) {
    binding = new Bindings(new ModelReader(true), place, null).of(type);
  }

  /** Returns the Terraform type. */
  public Type type() {
    return binding.type();
  }

  /** Returns a result as a value. */
  public Value encode(@Nullable Object result) {
    return binding.encode(result, AttributePath.ROOT);
  }
}
