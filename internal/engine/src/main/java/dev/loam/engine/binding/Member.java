package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One member of a model, and its part in conversions. */
interface Member {
  /** Returns the name of its main attribute. */
  String name();

  boolean isRequired();

  void encode(Object instance, AttributePath path, Map<String, Value> attributes);

  @Nullable Object decode(Value object, AttributePath path);
}
