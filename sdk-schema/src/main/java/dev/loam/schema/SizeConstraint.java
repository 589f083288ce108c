package dev.loam.schema;

import java.util.Map;
import java.util.function.BiConsumer;

/** Bounds on the length of a string or a collection. */
record SizeConstraint(int min, int max) implements Constraint {
  @Override
  public String description() {
    if (max == Integer.MAX_VALUE) {
      return "must have a length of at least " + min;
    }
    return min == 0
        ? "must have a length of at most " + max
        : "must have a length from " + min + " to " + max;
  }

  @Override
  public void check(Value value, BiConsumer<AttributePath, String> problems) {
    int size;
    if (value.kind() == Type.Kind.STRING) {
      size = value.asString().codePointCount(0, value.asString().length());
    } else {
      size = value.hasEntries() ? value.entries().size() : value.elements().size();
    }
    boolean mayShrink = value.kind() == Type.Kind.SET && !value.isWhollyKnown();
    if (size < min || (size > max && !mayShrink)) {
      problems.accept(AttributePath.ROOT, description());
    }
  }

  @Override
  public Map<String, Value> keywords(Type type) {
    String unit =
        switch (type.kind()) {
          case STRING -> "Length";
          case MAP -> "Properties";
          default -> "Items";
        };
    return max == Integer.MAX_VALUE
        ? Map.of("min" + unit, Value.of(min))
        : Map.of("min" + unit, Value.of(min), "max" + unit, Value.of(max));
  }
}
