package dev.loam.reconciler;

import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a user wants of one resource.
 *
 * @param ignored the places, as steps from the top, whose configured values count only for a create
 */
public record DesiredState(
    Value config, Policy policy, List<List<String>> ignored, boolean createBeforeDestroy) {

  /** Returns this with another configuration. */
  DesiredState withConfig(Value other) {
    return new DesiredState(other, policy, ignored, createBeforeDestroy);
  }

  /** Returns this with some whole arguments ignored too. */
  DesiredState alsoIgnoring(Set<String> arguments) {
    return new DesiredState(
        config,
        policy,
        Stream.concat(ignored.stream(), arguments.stream().map(List::of)).toList(),
        createBeforeDestroy);
  }

  /** Returns {@code wanted} with the ignored places as they are in {@code state}. */
  Value ignoring(Schema schema, Value wanted, Value state) {
    Value arguments =
        ignored.isEmpty() ? state : NestedObjects.without(schema, state, Attribute::isResult);
    Value result = wanted;
    for (List<String> place : ignored) {
      result = copy(arguments, result, place);
      // A write-only value is ignored through its version, if it has one.
      List<String> trigger = new ArrayList<>(place);
      trigger.add(trigger.remove(place.size() - 1) + WriteOnlyValues.TRIGGER_SUFFIX);
      if (isWriteOnly(schema, place)) {
        result = copy(arguments, result, trigger);
      }
    }
    return ignored.isEmpty() ? wanted : Configs.conform(schema, result);
  }

  /**
   * Returns the policy once a pass has converged. An ignored attribute and a deposed object keep
   * their old values, and so their secrecy.
   */
  Policy settledPolicy(ResourceRecord record) {
    Policy during = record.policy();
    Set<String> sensitive =
        new HashSet<>((record.deposed().isEmpty() ? policy : policy.after(during)).sensitive());
    ignored.stream()
        .map(place -> place.get(0))
        .filter(during.sensitive()::contains)
        .forEach(sensitive::add);
    return policy.hiding(Set.copyOf(sensitive));
  }

  private static boolean isWriteOnly(Schema schema, List<String> place) {
    return !place.isEmpty()
        && schema
            .attribute(place.get(0))
            .filter(
                attribute ->
                    attribute.isNested()
                        ? isWriteOnly(
                            attribute.nested(),
                            place.subList(
                                Math.min(place.size(), attribute.nesting() == Nesting.MAP ? 2 : 1),
                                place.size()))
                        : attribute.isWriteOnly())
            .isPresent();
  }

  private static Value copy(Value from, Value to, List<String> place) {
    if (place.isEmpty()) {
      return from;
    }
    if (to.isUnknown() || !(from.hasEntries() || to.hasEntries())) {
      return to;
    }
    Map<String, Value> entries = new HashMap<>(to.hasEntries() ? to.entries() : Map.of());
    String step = place.get(0);
    entries.put(step, copy(from.get(step), to.get(step), place.subList(1, place.size())));
    entries.values().removeIf(Value::isNull);
    return entries.isEmpty() && to.isNull() ? to : Value.object(entries);
  }
}
