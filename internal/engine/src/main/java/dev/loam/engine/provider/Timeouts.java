package dev.loam.engine.provider;

import dev.loam.api.Operation;
import dev.loam.engine.value.Durations;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How long each operation of a resource type may take, and the block in which users change that.
 */
final class Timeouts {
  private static final String BLOCK = "timeouts";

  private final Map<Operation, Duration> declared;

  Timeouts(Declared type, Map<Operation, Duration> declared, Schema schema) {
    if (!declared.isEmpty() && schema.attribute(BLOCK).isPresent()) {
      throw type.mistake(
          "it declares timeouts, which add a block of that name; rename the member called"
              + " timeouts");
    }
    this.declared = declared;
  }

  Schema addBlockTo(Schema schema) {
    if (declared.isEmpty()) {
      return schema;
    }
    Schema.Builder block = Schema.builder();
    declared.forEach(
        (operation, limit) ->
            block.add(
                Attribute.of(name(operation), Type.STRING)
                    .description(
                        "How long "
                            + name(operation)
                            + " may take. The default is "
                            + Durations.print(limit)
                            + ".")
                    .constraint(
                        Constraint.of(
                            "must be a duration longer than zero, such as 30s or 1h30m",
                            value -> parse(value).isPresent()))));
    return schema.toBuilder()
        .add(
            Attribute.block(BLOCK, Nesting.SINGLE, block.build())
                .description("How long each operation may take."))
        .build();
  }

  boolean isBlock(Attribute attribute) {
    return !declared.isEmpty() && attribute.name().equals(BLOCK);
  }

  Duration of(Operation operation, Value state) {
    Duration limit = declared.get(operation);
    return limit == null
        ? Declared.DEFAULT_TIMEOUT
        : parse(state.get(BLOCK).get(name(operation))).orElse(limit);
  }

  /** Returns {@code to} with the block of {@code from}, since no model carries it. */
  Value copy(Value from, Value to) {
    return declared.isEmpty() || !from.isPresent() ? to : to.with(BLOCK, from.get(BLOCK));
  }

  private static Optional<Duration> parse(Value value) {
    try {
      return value.isPresent()
          ? Optional.of(Durations.parse(value.asString()))
              .filter(limit -> limit.compareTo(Duration.ZERO) > 0)
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static String name(Operation operation) {
    return operation.name().toLowerCase(Locale.ROOT);
  }
}
