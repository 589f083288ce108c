package dev.loam.engine.plan;

import dev.loam.engine.value.Configs;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Terraform's {@code ignore_changes}.
 *
 * @param places each is the names, keys and list indexes that lead to a value
 */
public record IgnoredChanges(List<List<String>> places) {
  /** Ignores nothing. */
  public static final IgnoredChanges NONE = new IgnoredChanges(List.of());

  /** Returns a configuration with the ignored arguments as they are in {@code state}. */
  public Value inConfig(Schema schema, Value config, Value state) {
    return places.isEmpty()
        ? config
        : inPlan(schema, config, NestedObjects.without(schema, state, Attribute::isResult));
  }

  /**
   * Returns a planned state with everything that is ignored as it is in {@code state}, results too.
   */
  public Value inPlan(Schema schema, Value planned, Value state) {
    if (!state.isPresent() || !planned.isPresent()) {
      return planned;
    }
    Value result = planned;
    for (List<String> place : places) {
      result = copy(state, result, place);
      // A write-only value is ignored through its version, if it has one.
      List<String> parent = place.subList(0, place.size() - 1);
      for (Attribute version :
          objectAt(schema, parent)
              .flatMap(object -> WriteOnlyValues.triggerOf(object, place.get(place.size() - 1)))
              .stream()
              .toList()) {
        result =
            copy(state, result, Stream.concat(parent.stream(), Stream.of(version.name())).toList());
      }
    }
    return result.equals(planned) ? planned : Configs.conform(schema, result);
  }

  /** Returns whether a path is, or is inside, a place that is ignored. */
  public boolean covers(AttributePath path) {
    List<String> steps =
        path.steps().stream()
            .map(
                step ->
                    step.attribute()
                        .or(step::key)
                        .orElseGet(() -> String.valueOf(step.index().orElse(0))))
            .toList();
    return places.stream().anyMatch(place -> Collections.indexOfSubList(steps, place) == 0);
  }

  /** Returns the schema of the nested object that some steps lead to, if they lead to one. */
  private static Optional<Schema> objectAt(Schema schema, List<String> steps) {
    if (steps.isEmpty()) {
      return Optional.of(schema);
    }
    return schema
        .attribute(steps.get(0))
        .filter(Attribute::isNested)
        .flatMap(
            attribute -> {
              int used = NestedObjects.isSingle(attribute) ? 1 : 2;
              return steps.size() < used
                  ? Optional.empty()
                  : objectAt(attribute.nested(), steps.subList(used, steps.size()));
            });
  }

  /**
   * A place whose parent either side lacks ignores nothing, though a null map has every key. A key
   * that {@code from} lacks stays absent.
   */
  private static Value copy(Value from, Value to, List<String> place) {
    if (place.isEmpty()) {
      return from;
    }
    String step = place.get(0);
    List<String> rest = place.subList(1, place.size());
    if (to.hasElements()) {
      List<Value> elements = new ArrayList<>(to.elements());
      PathText.index(to, step)
          .ifPresent(
              i ->
                  PathText.index(from, step)
                      .ifPresent(
                          same ->
                              elements.set(
                                  i, copy(from.elements().get(i), elements.get(i), rest))));
      return elements.equals(to.elements()) ? to : Value.tuple(elements);
    }
    boolean lastKey =
        rest.isEmpty() && (to.kind() == Type.Kind.MAP || from.kind() == Type.Kind.MAP);
    if (!Stream.of(from, to).allMatch(side -> side.hasEntries() || (side.isNull() && lastKey))) {
      return to;
    }
    Value copied = copy(from.get(step), to.get(step), rest);
    if (copied.equals(to.get(step)) || (copied.isNull() && to.get(step).isNull())) {
      return to;
    }
    Map<String, Value> entries = new HashMap<>(to.hasEntries() ? to.entries() : Map.of());
    entries.put(step, copied);
    if (copied.isNull() && !(from.hasEntries() && from.entries().containsKey(step))) {
      entries.remove(step);
    }
    return Value.object(entries);
  }
}
