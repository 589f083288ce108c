package dev.loam.engine.value;

import dev.loam.schema.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object for {@link Json} from Java values, leaving out those that are null. */
public final class JsonObject {
  private final Map<String, Value> entries = new HashMap<>();

  /** Adds a member, which {@link #valueOf} converts. */
  public JsonObject put(String name, @Nullable Object member) {
    if (member != null) {
      entries.put(name, valueOf(member));
    }
    return this;
  }

  /** Returns the object. */
  public Value build() {
    return Value.object(entries);
  }

  /** Converts maps, collections, numbers and booleans to their JSON form, and the rest to text. */
  public static Value valueOf(@Nullable Object java) {
    if (java instanceof JsonObject object) {
      return object.build();
    } else if (java instanceof Map<?, ?> map) {
      Map<String, Value> converted = new HashMap<>();
      map.forEach((key, member) -> converted.put(String.valueOf(key), valueOf(member)));
      return Value.object(converted);
    } else if (java instanceof Collection<?> elements) {
      return Value.tuple(elements.stream().map(JsonObject::valueOf).toList());
    }
    return Value.fromJava(java);
  }

  /**
   * Converts a wholly known value to maps, lists, strings, numbers and booleans, without null
   * members.
   */
  public static @Nullable Object toJava(Value value) {
    return Documents.plain(value).toJava();
  }

  @Override
  public String toString() {
    return Json.print(build());
  }
}
