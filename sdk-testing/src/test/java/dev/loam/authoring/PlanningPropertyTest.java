package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.NestedObjects;
import dev.loam.fixtures.LongRun;
import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.WhenUnset;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Generated schemas and changes: each plan is valid, each result matches it, and each second plan
 * is empty.
 */
class PlanningPropertyTest {
  static final int STEPS = 4;

  static IntStream inProcess() {
    return IntStream.range(0, LongRun.ON ? 20_000 : 600);
  }

  static IntStream onTerraform() {
    // Seed 19 has a map of no blocks.
    return LongRun.ON ? IntStream.range(0, 150) : IntStream.range(8, 20);
  }

  @Test
  void holdsInProcess() {
    inProcess().forEach(seed -> check(TestHost.IN_PROCESS, seed));
  }

  static void check(TestHost host, int seed) {
    Cases cases = new Cases(new Random(seed * 7919L));
    Schema schema = cases.schema(2, true, false, false);
    Server server = new Server(schema);
    Value config = Value.object(Map.of());
    try (Scenario scenario =
        Scenario.on(host, server.provider(options -> options.schema(schema)))) {
      TestResource it = scenario.resource("fake_it");
      for (int step = 0; step < STEPS; step++) {
        config = cases.config(schema, config, "k");
        Value state = it.apply(config.entries());
        assertThat(
                SemanticEquality.of(
                    Attribute.block("all", Nesting.LIST, schema).build(),
                    Value.tuple(List.of(state))))
            .isEqualTo(
                SemanticEquality.of(
                    Attribute.block("all", Nesting.LIST, schema).build(),
                    Value.tuple(List.of(server.stored.spec()))));
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ", " + config + " as " + schema.type(), e);
    }
  }

  /**
   * Lower-cases where it may, fills in defaults, swaps null for empty, and gives new values to all
   * but stable results.
   */
  static final class Server extends Fake<Value, Value> {
    private final Schema schema;

    Server(Schema schema) {
      this.schema = schema;
    }

    @Override
    Value keep(Value spec) {
      return NestedObjects.rewrite(
          schema,
          spec,
          (attribute, value) -> {
            if (value.isNull() && attribute.serverDefault().isPresent()) {
              return Value.of("server");
            } else if (value.isNull() && attribute.type().equals(Type.list(Type.STRING))) {
              return Value.list(Type.STRING, List.of());
            }
            return value.isPresent() && attribute.equivalence().isPresent()
                ? Value.of(value.asString().toLowerCase(Locale.ROOT))
                : value;
          });
    }

    @Override
    Value results(Value spec, Context context) {
      return withResults(schema, spec);
    }

    private Value withResults(Schema of, Value object) {
      return of.objectOf(
          attribute -> {
            Value value = object.get(attribute.name());
            if (!attribute.isNested()) {
              return !attribute.isResult()
                  ? value
                  : Value.of(
                      attribute.isStable()
                          ? "id-" + object.get("key")
                          : "revision-" + calls.size());
            }
            NestedObjects elements = NestedObjects.of(attribute, value);
            return elements.map(i -> withResults(attribute.nested(), elements.get(i)));
          });
    }
  }

  record Cases(Random random) {
    Schema schema(int depth, boolean blocks, boolean named, boolean inUnkeyedSet) {
      Schema.Builder schema = Schema.builder();
      for (int i = random.nextInt(4); i >= 0; i--) {
        schema.add(attribute("a" + i, depth, blocks, inUnkeyedSet));
      }
      return named
          ? schema.add(Attribute.of("label", Type.STRING).required()).build()
          : schema.build();
    }

    private Attribute.Builder attribute(
        String name, int depth, boolean blocks, boolean inUnkeyedSet) {
      Attribute.Builder text = Attribute.of(name, Type.STRING);
      return switch (random.nextInt(depth == 0 ? 8 : 14)) {
        case 0 -> text;
        case 1 -> text.defaultValue(Value.of("a"));
        case 2 -> text.serverDefault(random.nextBoolean() ? WhenUnset.KEEP : WhenUnset.RESET);
        case 3 -> text.equivalence(Equivalence.ignoreCase());
        case 4 -> text.replaces();
        case 5 -> Attribute.of(name, Type.list(Type.STRING));
        case 6 -> inUnkeyedSet ? text : text.result();
        case 7 -> inUnkeyedSet ? text : text.result().stable();
        default -> {
          Nesting nesting = pick(List.of(Nesting.SINGLE, Nesting.LIST, Nesting.SET, Nesting.MAP));
          boolean block = blocks && random.nextBoolean();
          boolean keyed =
              (nesting == Nesting.LIST || nesting == Nesting.SET) && random.nextBoolean();
          Schema inner =
              schema(depth - 1, block, !keyed, inUnkeyedSet || (nesting == Nesting.SET && !keyed));
          Schema nested =
              keyed
                  ? inner.toBuilder().add(Attribute.of("key", Type.STRING).required().key()).build()
                  : inner;
          yield block
              ? Attribute.block(name, nesting, nested)
              : Attribute.nested(name, nesting, nested);
        }
      };
    }

    /** Returns a configuration that shares about half of its parts with the one before. */
    Value config(Schema schema, Value before, String label) {
      Map<String, Value> config = new HashMap<>();
      for (Attribute attribute : schema.attributes()) {
        Value old = before.get(attribute.name());
        if (attribute.isRequired()) {
          config.put(attribute.name(), Value.of(label));
        } else if (!attribute.isResult() && random.nextInt(4) > 0) {
          config.put(
              attribute.name(),
              old.isPresent() && random.nextBoolean() ? old : value(attribute, old));
        }
      }
      return Value.object(config);
    }

    private Value value(Attribute attribute, Value old) {
      if (!attribute.isNested()) {
        return attribute.type().equals(Type.STRING)
            ? Value.of(pick(List.of("a", "A", "b")))
            : Value.tuple(pick(List.of(List.of(), List.of(Value.of("x")))));
      }
      if (attribute.nesting() == Nesting.SINGLE) {
        return config(attribute.nested(), old, "only");
      }
      List<String> labels = new ArrayList<>(List.of("p", "q", "r"));
      Collections.shuffle(labels, random);
      Map<String, Value> elements = new LinkedHashMap<>();
      labels
          .subList(0, random.nextInt(4))
          .forEach(
              label ->
                  elements.put(label, config(attribute.nested(), Value.object(Map.of()), label)));
      if (attribute.nesting() == Nesting.MAP) {
        return elements.isEmpty() && attribute.isBlock()
            ? Value.nullOf(Type.DYNAMIC)
            : Value.object(elements);
      }
      return Value.tuple(List.copyOf(elements.values()));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
