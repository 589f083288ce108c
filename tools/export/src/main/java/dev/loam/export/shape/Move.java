package dev.loam.export.shape;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a shape says about one argument. docs/export.md explains each member.
 *
 * @param to the API's fields, from where the enclosing block went, or empty to go by the name
 * @param noPlace whether the API is known to lack it
 * @param inherited whether it was copied by {@code like}, so that it need not apply
 */
record Move(
    Optional<List<String>> to,
    Value fallback,
    Map<String, Value> values,
    Optional<String> link,
    Map<String, Value> set,
    Optional<String> key,
    Optional<String> entry,
    int order,
    boolean noPlace,
    boolean inherited) {
  static final Move NONE = plain(false);
  static final Move NO_PLACE = plain(true);

  private static Move plain(boolean noPlace) {
    return new Move(
        Optional.empty(),
        Value.nullOf(Type.DYNAMIC),
        Map.of(),
        Optional.empty(),
        Map.of(),
        Optional.empty(),
        Optional.empty(),
        0,
        noPlace,
        false);
  }

  Move copied() {
    return new Move(to, fallback, values, link, set, key, entry, order, noPlace, true);
  }

  /** Splits a path at its dots. A dot alone is the enclosing block's own place. */
  static List<String> steps(String path) {
    return path.equals(".") ? List.of() : List.of(path.split("\\.", -1));
  }
}
