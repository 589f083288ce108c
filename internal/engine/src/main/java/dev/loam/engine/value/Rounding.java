package dev.loam.engine.value;

import dev.loam.schema.Equivalence;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Takes numbers that are the same as a double or a float to mean the same. Terraform's arithmetic
 * gives far more digits than either holds, and those must stay in state when a read loses them.
 */
public enum Rounding implements Equivalence {
  DOUBLE,
  FLOAT;

  /** Returns the shortest decimal that reads back as a float. */
  public static Value shortest(float number) {
    for (int digits = 1; Float.isFinite(number); digits++) {
      BigDecimal rounded =
          new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.floatValue() == number) {
        return Value.of(rounded);
      }
    }
    return Value.of(number);
  }

  /** Returns a number as the author's code would give it back, and any other value as it is. */
  public Value round(Value value) {
    if (!value.isPresent() || value.kind() != Type.Kind.NUMBER || value.isInfinite()) {
      return value;
    }
    return this == DOUBLE ? Value.of(value.asDouble()) : shortest(value.asNumber().floatValue());
  }

  @Override
  public String normalize(String text) {
    return text;
  }
}
