package dev.loam.engine.binding;

import dev.loam.api.State;
import dev.loam.engine.plan.Results;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The arguments and results of one type, and the one schema that holds both.
 *
 * @param schema has each argument and each result; results that mirror a nested argument sit inside
 *     it
 */
public record Models(Model arguments, Model results, Schema schema) {

  /**
   * Reads the two model classes of one of a provider's types.
   *
   * @param resource whether the type is a resource
   * @throws DefinitionException if either class is not a model at all
   */
  public static Models of(
      Class<?> argumentType, Class<?> resultType, boolean resource, Mistakes mistakes) {
    Map<String, Annotations> mirrored = new HashMap<>();
    Optional<Model> read =
        mistakes.attempt(
            () ->
                new ModelReader(
                        resource ? Role.ARGUMENTS : Role.OTHER_ARGUMENTS, mistakes, mirrored)
                    .read(argumentType));
    Model results =
        new ModelReader(resource ? Role.RESULTS : Role.OTHER_RESULTS, mistakes, mirrored)
            .read(resultType);
    Model arguments = read.orElseThrow(mistakes::soFar);
    return new Models(
        arguments,
        results,
        new SchemaMerger(mistakes)
            .merge(
                arguments.schema(),
                results.schema(),
                Reflection.name(resultType),
                Reflection.name(argumentType),
                false));
  }

  /** Returns the models of an explicit schema. */
  public static Models of(Schema schema, Mistakes mistakes) {
    Model values = Model.ofValues(schema);
    schema.attributes().forEach(new SchemaMerger(mistakes)::checkExplicit);
    return new Models(values, values, schema);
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
}
