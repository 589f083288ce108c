package dev.loam.engine.plan;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.function.BiConsumer;

/** Puts an author's results together with the arguments that they belong to. */
public final class Results {
  private final BiConsumer<AttributePath, String> contradictions;

  private Results(BiConsumer<AttributePath, String> contradictions) {
    this.contradictions = contradictions;
  }

  /**
   * Returns a whole state. Either side may lack attributes, and what neither gives becomes null.
   */
  public static Value join(Schema schema, Value arguments, Value results) {
    return join(schema, arguments, results, (path, problem) -> {});
  }

  /**
   * Returns a whole state, reporting each result that is missing or is not what {@code planned}
   * promised.
   */
  public static Value join(
      Schema schema,
      Value planned,
      Value results,
      BiConsumer<AttributePath, String> contradictions) {
    return new Results(contradictions).object(schema, planned, results, AttributePath.ROOT);
  }

  private Value object(Schema schema, Value arguments, Value results, AttributePath path) {
    if (!arguments.isPresent()) {
      return Value.nullOf(schema.type());
    }
    return schema.objectOf(
        attribute -> {
          Value argument = arguments.get(attribute.name());
          Value result = results.get(attribute.name());
          AttributePath here = path.attribute(attribute.name());
          if (attribute.isWriteOnly()) {
            return Value.nullOf(attribute.type());
          }
          if (attribute.isResult()) {
            return result(attribute, argument, result, here);
          }
          if (!argument.isPresent()) {
            return attribute.serverDefault().isPresent()
                ? known(attribute, result, here)
                : Configs.absent(attribute);
          }
          return attribute.isNested() ? nested(attribute, argument, result, here) : argument;
        });
  }

  private Value result(Attribute attribute, Value planned, Value given, AttributePath path) {
    Value result = known(attribute, given, path);
    if (!planned.isPresent() || !planned.isWhollyKnown()) {
      return result;
    }
    if (SemanticEquality.same(attribute, planned, result)) {
      return planned;
    }
    contradictions.accept(
        path,
        attribute.isStable()
            ? "is declared stable, but the update changed it. Remove @Stable from it, or recompute"
                + " it in a plan rule when it will change."
            : "is not the value that a plan rule set. Set a result in a plan only when apply is"
                + " sure to return it.");
    return result.isNull() ? planned : result;
  }

  private static Value known(Attribute attribute, Value given, AttributePath path) {
    if (!given.isWhollyKnown()) {
      throw Failure.invalid(path, "a result cannot be unknown");
    }
    return Conversion.GIVEN.convert(given, attribute.type(), path);
  }

  private Value nested(Attribute attribute, Value argument, Value result, AttributePath path) {
    NestedObjects elements = NestedObjects.of(attribute, argument);
    boolean mirrored =
        attribute.nested().contains(Attribute::isComputed)
            && (attribute.nesting() != Nesting.SET || Pairing.hasKey(attribute));
    List<Value> partners =
        Pairing.partners(
            attribute,
            elements,
            NestedObjects.of(attribute, mirrored ? result : Value.nullOf(attribute.type())));
    return elements.map(
        i -> {
          if (mirrored
              && result.isPresent()
              && partners.get(i).isNull()
              && attribute.nested().contains(Attribute::isResult)) {
            contradictions.accept(
                elements.path(path, i),
                "has no matching element in the results. Return one for each element of the"
                    + " arguments.");
          }
          return object(
              attribute.nested(), elements.get(i), partners.get(i), elements.path(path, i));
        });
  }

  /** Returns {@code state} with the server defaults that it lacks taken from {@code observed}. */
  public static Value fillServerDefaults(Schema schema, Value state, Value observed) {
    if (!state.isPresent()
        || !observed.isPresent()
        || !schema.contains(attribute -> attribute.serverDefault().isPresent())) {
      return state;
    }
    return schema.objectOf(
        attribute -> {
          Value value = state.get(attribute.name());
          Value seen = observed.get(attribute.name());
          if (value.isNull() || !attribute.isNested()) {
            return value.isNull() && attribute.serverDefault().isPresent() ? seen : value;
          }
          NestedObjects elements = NestedObjects.of(attribute, value);
          List<Value> partners =
              Pairing.partners(attribute, elements, NestedObjects.of(attribute, seen));
          return elements.map(
              i -> fillServerDefaults(attribute.nested(), elements.get(i), partners.get(i)));
        });
  }
}
