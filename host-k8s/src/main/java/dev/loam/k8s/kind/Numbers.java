package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Kubernetes holds a number as a 64-bit integer or a double. Others go beside the fields, as JSON
 * text by path.
 */
public final class Numbers {
  private static final int SAFE_DIGITS = 15;

  private Numbers() {}

  /**
   * Returns fields without those that hold an inexact number, and puts their JSON in {@code exact}.
   */
  public static Value setAside(Value fields, Map<String, String> exact) {
    return setAside(fields, AttributePath.ROOT, exact);
  }

  private static Value setAside(Value object, AttributePath path, Map<String, String> exact) {
    Map<String, Value> kept = new HashMap<>();
    object
        .entries()
        .forEach(
            (name, value) -> {
              AttributePath here = JsonValues.path(path, name);
              if (find(value, here, Numbers::cannotBeHeld).isEmpty()) {
                kept.put(name, value);
              } else if (value.hasEntries()) {
                kept.put(name, setAside(value, here, exact));
              } else {
                exact.put(here.toString(), value.toString());
              }
            });
    return Value.object(kept);
  }

  /** Returns fields with the values that were set aside put back. */
  public static Value putBack(Value fields, Value exact) {
    Value whole = fields;
    for (Map.Entry<String, Value> entry :
        exact.hasEntries() ? exact.entries().entrySet() : Set.<Map.Entry<String, Value>>of()) {
      try {
        whole = FieldPaths.set(whole, entry.getKey(), Json.parse(entry.getValue().asString()));
      } catch (IllegalArgumentException e) {
        throw Failure.of("Invalid exact value", entry.getKey() + " is " + e.getMessage());
      }
    }
    return whole;
  }

  /** Refuses a number that is so long that the API server may have rounded it on the way in. */
  public static void refuseRounded(Value fields, String under, String advice) {
    find(
            fields,
            AttributePath.of(under),
            number ->
                !isLong(number)
                    && (number.asNumber().stripTrailingZeros().precision() > SAFE_DIGITS
                        || number.asNumber().scale() == 0))
        .ifPresent(
            path -> {
              throw Failure.of(
                  "A number may have been rounded",
                  path + " has more digits than Kubernetes is sure to keep. " + advice);
            });
  }

  private static boolean cannotBeHeld(Value number) {
    return number.isInfinite()
        || (!isLong(number)
            && (number.asNumber().scale() == 0 || !Value.of(number.asDouble()).equals(number)));
  }

  private static boolean isLong(Value number) {
    return number.asNumber().scale() == 0
        && number.asNumber().unscaledValue().bitLength() < Long.SIZE;
  }

  private static Optional<AttributePath> find(
      Value value, AttributePath path, Predicate<Value> test) {
    if (value.hasEntries()) {
      return value.entries().entrySet().stream()
          .flatMap(entry -> find(entry.getValue(), path.attribute(entry.getKey()), test).stream())
          .findFirst();
    }
    if (value.hasElements()) {
      return IntStream.range(0, value.elements().size())
          .boxed()
          .flatMap(i -> find(value.elements().get(i), path.index(i), test).stream())
          .findFirst();
    }
    return value.isPresent() && value.kind() == Type.Kind.NUMBER && test.test(value)
        ? Optional.of(path)
        : Optional.empty();
  }
}
