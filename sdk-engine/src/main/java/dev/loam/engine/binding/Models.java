package dev.loam.engine.binding;

import dev.loam.api.State;
import dev.loam.engine.plan.Results;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Schemas;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;

/**
 * The arguments and results of one type, and the one schema that holds both.
 *
 * @param schema has each argument and each result; results that mirror a nested argument sit inside
 *     it
 */
public record Models(Model arguments, Model results, Schema schema) {

  /**
   * Reads two model classes.
   *
   * @throws DefinitionException for a mistake in either, or in how they fit together
   */
  public static Models of(Class<?> argumentType, Class<?> resultType) {
    Model arguments = Model.ofArguments(argumentType);
    Model results = Model.ofResults(resultType);
    return new Models(
        arguments,
        results,
        merge(
            arguments.schema(),
            results.schema(),
            Reflection.name(resultType),
            Reflection.name(argumentType),
            false));
  }

  /** Returns the models of an explicit schema. */
  public static Models of(Schema schema) {
    Model values = Model.ofValues(schema);
    schema.attributes().forEach(Models::checkExplicit);
    return new Models(values, values, schema);
  }

  private static void checkExplicit(Attribute attribute) {
    if (attribute.isNested() && !attribute.isResult()) {
      requireKey(attribute, attribute.nested(), attribute.name());
      attribute.nested().attributes().forEach(Models::checkExplicit);
    }
  }

  /** Returns these models under a schema with more in it. */
  public Models withSchema(Schema other) {
    return new Models(arguments, results, other);
  }

  /** Returns the arguments of a state or a plan. */
  public Object spec(Value state) {
    return arguments.decode(
        arguments.type() == Value.class
            ? NestedObjects.without(arguments.schema(), state, Attribute::isResult)
            : state);
  }

  /** Returns a state in the author's types. */
  public State<Object, Object> state(Value state) {
    return State.of(spec(state), results.decode(state));
  }

  /** Returns an author's state as one value. */
  public Value value(State<?, ?> state) {
    return Results.join(schema, arguments.encode(state.spec()), results.encode(state.status()));
  }

  private static Schema merge(
      Schema arguments, Schema results, String place, String argumentPlace, boolean nested) {
    Schema.Builder merged = arguments.toBuilder();
    for (Attribute result : results.attributes()) {
      Attribute argument = arguments.attribute(result.name()).orElse(null);
      String here = place + "." + result.name();
      if (argument == null) {
        merged.add(result.toBuilder());
      } else if ((nested && argument.isKey()) || argument.serverDefault().isPresent()) {
        if (!argument.type().equals(result.type())
            || argument.isSensitive() != result.isSensitive()) {
          throw new DefinitionException(
              here,
              "it repeats "
                  + argumentPlace
                  + "."
                  + argument.name()
                  + " with another type; give both the same");
        }
      } else if (argument.isNested()
          && result.isNested()
          && isSequence(argument) == isSequence(result)
          && (isSequence(argument) || argument.nesting() == result.nesting())) {
        merged =
            Schemas.replacing(
                merged.build(),
                mirror(argument, result, here, argumentPlace + "." + argument.name()))
                .toBuilder();
      } else {
        throw new DefinitionException(
            here,
            argumentPlace
                + " has an argument of the same name; rename one, or mark the argument"
                + " @ServerDefault if the server fills it in");
      }
    }
    return merged.build();
  }

  private static Attribute.Builder mirror(
      Attribute argument, Attribute result, String place, String argumentPlace) {
    if (argument.defaultValue().isPresent()) {
      throw new DefinitionException(
          argumentPlace,
          "it holds results, so it cannot have a default as a whole; give its members defaults"
              + " instead");
    }
    Schema merged = merge(argument.nested(), result.nested(), place, argumentPlace, true);
    requireKey(argument, merged, argumentPlace);
    for (Attribute key : argument.nested().attributes()) {
      if (key.isKey() && isSequence(argument) && result.nested().attribute(key.name()).isEmpty()) {
        throw new DefinitionException(
            place,
            "its elements cannot be matched with those of "
                + argumentPlace
                + "; add the key "
                + key.name()
                + " to them");
      }
    }
    if (result.nesting() == Nesting.SET
        && merged.attributes().stream().noneMatch(Attribute::isKey)) {
      throw new DefinitionException(
          place, "a set has no order to match " + argumentPlace + " by; make it a List");
    }
    if (result.isSensitive() && !argument.isSensitive()) {
      throw new DefinitionException(
          place,
          "it shares an attribute with "
              + argumentPlace
              + ", which is not secret; make its members Secret instead");
    }
    return argument.toBuilder().nested(merged);
  }

  private static void requireKey(Attribute attribute, Schema elements, String place) {
    if (attribute.nesting() == Nesting.SET
        && elements.contains(Attribute::isResult)
        && elements.attributes().stream().noneMatch(Attribute::isKey)) {
      throw new DefinitionException(
          place,
          "a set whose elements have results needs a key to match them by; mark a member of the"
              + " element with @Key");
    }
  }

  private static boolean isSequence(Attribute attribute) {
    return attribute.nesting() == Nesting.LIST || attribute.nesting() == Nesting.SET;
  }
}
