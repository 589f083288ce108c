package dev.loam.engine.value;

import dev.loam.schema.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object for {@link Json} from Java values, leaving out those that are null. */
public final class JsonObject {
  private final Map<String, Value> entries = new HashMap<>();

  /** Adds a member, which {@link Value#fromJava} converts. */
  public JsonObject put(String name, @Nullable Object member) {
    if (member != null) {
      entries.put(name, valueOf(member));
    }
    return this;
  }

  /** Does what {@link Value#fromJava} does, and builds any of these that it meets. */
  public static Value valueOf(@Nullable Object java) {
    if (java instanceof Map<?, ?> map) {
      Map<String, Value> members = new HashMap<>();
      map.forEach((key, member) -> members.put(String.valueOf(key), valueOf(member)));
      return Value.object(members);
    }
    if (java instanceof Collection<?> elements) {
      return Value.tuple(elements.stream().map(JsonObject::valueOf).toList());
    }
    return java instanceof JsonObject object ? object.build() : Value.fromJava(java);
  }

  /** Returns the object. */
  public Value build() {
    return Value.object(entries);
  }

  @Override
  public String toString() {
    return Json.print(build());
  }
}
