package dev.loam.engine.value;

import dev.loam.schema.Value;
import dev.loam.schema.internal.Buildable;
import dev.loam.schema.internal.JsonValues;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object for {@link Json} from Java values, leaving out those that are null. */
public final class JsonObject implements Buildable {
  private final Map<String, Value> entries = new HashMap<>();

  /** Adds a member, which {@link Value#fromJava} converts. */
  public JsonObject put(String name, @Nullable Object member) {
    if (member != null) {
      entries.put(name, Value.fromJava(member));
    }
    return this;
  }

  @Override
  public Value build() {
    return Value.object(entries);
  }

  /**
   * Converts a wholly known value to maps, lists, strings, numbers and booleans, without null
   * members.
   */
  public static @Nullable Object toJava(Value value) {
    return JsonValues.withoutNulls(value).toJava();
  }

  @Override
  public String toString() {
    return Json.print(build());
  }
}
