package dev.loam.engine.binding;

import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/** The type of a function's result, which need not be a model. */
public final class ResultType {
  private final Binding binding;

  /**
   * Reads a Java type, apart from any provider.
   *
   * @throws DefinitionException if Loam cannot store it
   */
  public ResultType(java.lang.reflect.Type type, String place) {
    binding = Mistakes.inPart(mistakes -> new ResultType(type, place, mistakes)).binding;
  }

  /**
   * Reads the type of one of a provider's functions.
   *
   * @throws DefinitionException if Loam cannot store it
   */
  public ResultType(java.lang.reflect.Type type, String place, Mistakes mistakes) {
    binding =
        new Bindings(new ModelReader(Role.OTHER_RESULTS, mistakes, new HashMap<>()), place, null)
            .of(type);
    Attribute.Builder probe =
        binding.model() == null
            ? Attribute.of("result", binding.type())
            : Attribute.nested("result", Nesting.SINGLE, binding.model().schema());
    binding.implied().forEach(setting -> setting.accept(probe));
    if (Sensitivity.holdsSecret(probe.build())) {
      throw new DefinitionException(
          place, "Terraform cannot mark a function's result as secret; use an ephemeral resource");
    }
  }

  /** Returns the Terraform type. */
  public Type type() {
    return binding.type();
  }

  /** Returns a result as a value. */
  public Value encode(@Nullable Object result) {
    return binding.encode(result, AttributePath.ROOT);
  }

  /** Returns the result that a value stands for. */
  public @Nullable Object decode(Value result) {
    return binding.decode(result, AttributePath.ROOT);
  }
}
