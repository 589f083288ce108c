package dev.loam.it.world;

import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.Map;

/** RFC 7386, as a server applies it. */
public final class MergePatch {
  private MergePatch() {}

  public static Value apply(Value target, Value patch) {
    if (!patch.hasEntries()) {
      return patch;
    }
    Map<String, Value> entries = new HashMap<>(target.hasEntries() ? target.entries() : Map.of());
    patch
        .entries()
        .forEach(
            (key, value) ->
                entries.compute(
                    key,
                    (same, old) ->
                        value.isNull()
                            ? null
                            : apply(old == null ? Value.object(Map.of()) : old, value)));
    return Value.object(entries);
  }
}
