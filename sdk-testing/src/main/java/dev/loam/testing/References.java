package dev.loam.testing;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * The placeholders by which a scenario's resources refer to each other, and the order they imply.
 */
final class References {
  private final String scope = UUID.randomUUID().toString().substring(0, 8);
  private final Map<Target, String> placeholders = new LinkedHashMap<>();
  private final Map<TestResource, Set<TestResource>> dependencies = new LinkedHashMap<>();

  private record Target(TestResource resource, String attribute) {}

  String placeholder(TestResource resource, String attribute) {
    return placeholders.computeIfAbsent(
        new Target(resource, attribute),
        any -> "${%s.%s_%d.%s}".formatted(resource.type, scope, placeholders.size(), attribute));
  }

  /** Returns arguments with each placeholder filled in from the present state. */
  Value resolve(Value arguments) {
    return resolve(arguments, TestResource::state);
  }

  Value resolve(Value arguments, Function<TestResource, Value> states) {
    if (targets(arguments).isEmpty()) {
      return arguments;
    } else if (arguments.hasElements()) {
      return JsonValues.each(arguments, element -> resolve(element, states));
    } else if (!arguments.hasEntries()) {
      return text(arguments, states);
    }
    Map<String, Value> entries = new HashMap<>();
    for (Map.Entry<String, Value> entry : arguments.entries().entrySet()) {
      Value key = text(Value.of(entry.getKey()), states);
      if (key.isUnknown()) {
        return Value.unknown(Type.DYNAMIC);
      }
      entries.put(JsonValues.bare(key), resolve(entry.getValue(), states));
    }
    return Value.object(entries);
  }

  /** As in Terraform, a reference that stands alone keeps its type. */
  private Value text(Value template, Function<TestResource, Value> states) {
    String text = template.asString();
    for (Target target : targets(template)) {
      String placeholder = placeholder(target.resource(), target.attribute());
      Value value = states.apply(target.resource()).get(target.attribute());
      if (template.asString().equals(placeholder)) {
        return value;
      } else if (value.isUnknown()) {
        return Value.unknown(Type.STRING);
      } else if (value.isNull() || value.hasElements() || value.hasEntries()) {
        throw new IllegalArgumentException(
            "%s.%s is null or a collection, so it cannot be part of a text"
                .formatted(target.resource().type, target.attribute()));
      }
      text = text.replace(placeholder, JsonValues.bare(value));
    }
    return Value.of(text);
  }

  private List<Target> targets(Value arguments) {
    return placeholders.entrySet().stream()
        .filter(entry -> arguments.toString().contains(entry.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Notes that a resource depends on what its arguments refer to, beside what it did before. */
  void add(TestResource resource, Value arguments) {
    for (Target target : targets(arguments)) {
      if (withDependants(resource).contains(target.resource())) {
        throw new IllegalArgumentException(
            "%s cannot refer to %s.%s, since that makes a cycle"
                .formatted(resource.type, target.resource().type, target.attribute()));
      }
      dependencies.computeIfAbsent(resource, any -> new LinkedHashSet<>()).add(target.resource());
    }
  }

  /** Notes that a resource depends only on what its arguments refer to. */
  void set(TestResource resource, Value arguments) {
    dependencies.remove(resource);
    add(resource, arguments);
  }

  /** Returns a resource and all that depends on it, each after whatever it refers to. */
  Deque<TestResource> withDependants(TestResource resource) {
    Deque<TestResource> order = new ArrayDeque<>();
    visit(resource, order);
    return order;
  }

  private void visit(TestResource resource, Deque<TestResource> order) {
    if (!order.contains(resource)) {
      dependencies.forEach(
          (dependant, referred) -> {
            if (referred.contains(resource)) {
              visit(dependant, order);
            }
          });
      order.addFirst(resource);
    }
  }
}
