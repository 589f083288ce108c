package dev.loam.openapi;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.value.Json;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.resource.Call;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.ResourceModel;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestResource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assumptions;

/** One resource's contract test, with the other objects that it needs. */
final class ContractRun {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)\\.(\\w+)}");

  private final Config config;
  private final Map<String, ResourceModel> resources;
  private final Scenario scenario;
  private final Map<String, Optional<Value>> made = new HashMap<>();

  ContractRun(Config config, Map<String, ResourceModel> resources, Scenario scenario) {
    this.config = config;
    this.resources = resources;
    this.scenario = scenario;
  }

  void check(ResourceModel resource) {
    test(resource).text("skip").ifPresent(Assumptions::abort);
    Map<String, Object> first = arguments(resource);
    TestResource object = scenario.resource(config.name() + "_" + resource.name());
    step(resource, Advice.Step.CREATE, () -> object.apply(first));
    Value created = object.state();
    step(resource, Advice.Step.IMPORT, () -> checkImport(resource, object, first.keySet()));
    step(resource, Advice.Step.LIST, () -> checkList(resource, created));
    Map<String, Object> changes = given(resource, "update");
    if (changes.isEmpty() && resource.calls().containsKey("update")) {
      changes.putAll(Examples.change(resource, first.keySet(), created, salt()));
    }
    if (!changes.isEmpty()) {
      checkChanges(resource, object, first, changes);
    }
    if (!resource.isSingle() && resource.calls().containsKey("delete")) {
      step(
          resource,
          Advice.Step.DELETE,
          () -> {
            object.deleteFromOutside();
            object.expectPlan(Planned.CREATE);
            object.apply();
            object.destroy();
          });
    } else {
      object.abandon();
    }
  }

  private void checkChanges(
      ResourceModel resource,
      TestResource object,
      Map<String, Object> first,
      Map<String, Object> changes) {
    Value created = object.state();
    Map<String, Object> second = new LinkedHashMap<>(first);
    second.putAll(changes);
    step(
        resource,
        Advice.Step.UPDATE,
        () -> {
          object.expectPlan(second, Planned.UPDATE);
          object.apply(second);
        });
    if (resource.fields().stream()
        .anyMatch(
            field -> changes.containsKey(field.attribute) && field.comesBack && !field.secret)) {
      Map<String, Object> tampered = new LinkedHashMap<>(first);
      changes.keySet().stream()
          .filter(name -> created.get(name).isPresent())
          .forEach(name -> tampered.put(name, created.get(name)));
      step(
          resource,
          Advice.Step.TAMPER,
          () -> {
            object.changeFromOutside(tampered);
            object.expectPlan(Planned.UPDATE);
            object.apply();
          });
    }
    step(
        resource,
        Advice.Step.RESET,
        () -> {
          Value updated = object.state();
          Value reset = object.apply(first);
          for (String name : changes.keySet()) {
            if (!first.containsKey(name)
                && resource.fields().stream()
                    .anyMatch(
                        field -> field.attribute.equals(name) && field.use == Field.Use.OPTIONAL)
                && reset.get(name).equals(updated.get(name))
                && !reset.get(name).equals(created.get(name))) {
              throw new AssertionError(name + " is still what it was before it was removed");
            }
          }
        });
  }

  private static void checkImport(ResourceModel resource, TestResource object, Set<String> set) {
    List<Field> naming = resource.naming();
    if (!naming.isEmpty()) {
      Map<String, Value> id =
          naming.stream()
              .collect(
                  Collectors.toMap(
                      field -> field.attribute, field -> object.state().get(field.attribute)));
      object.expectImport(
          naming.size() == 1
              ? JsonValues.bare(id.values().iterator().next())
              : Json.print(Value.object(id)),
          resource.fields().stream()
              .filter(
                  field ->
                      !naming.contains(field)
                          && (!set.contains(field.attribute)
                              || field.inPath
                              || field.holdsSecret()
                              || !field.comesBack))
              .map(field -> field.attribute)
              .toArray(String[]::new));
    }
  }

  private void checkList(ResourceModel resource, Value state) {
    if (resource.calls().containsKey("list") && !resource.naming().isEmpty()) {
      String type = config.name() + "_" + resource.name();
      Function<List<Field>, Map<String, Value>> values =
          fields ->
              fields.stream()
                  .collect(
                      Collectors.toMap(
                          field -> field.attribute, field -> state.get(field.attribute)));
      if (scenario.list(type, values.apply(resource.parents())).stream()
          .noneMatch(
              listed ->
                  resource.naming().stream()
                      .allMatch(
                          field ->
                              field.ignoresCase
                                  ? listed
                                      .get(field.attribute)
                                      .toString()
                                      .equalsIgnoreCase(state.get(field.attribute).toString())
                                  : listed
                                      .get(field.attribute)
                                      .equals(state.get(field.attribute))))) {
        throw new AssertionError("Its list does not have it");
      }
      scenario.read(type, values.apply(resource.naming()));
    }
  }

  private Entry test(ResourceModel resource) {
    return config
        .top()
        .map("tests")
        .flatMap(tests -> tests.map(resource.name()))
        .orElse(Entry.EMPTY);
  }

  /** Returns the author's values, made-up ones for what else is required, and its parents' ids. */
  private Map<String, Object> arguments(ResourceModel resource) {
    Map<String, Object> arguments = Examples.required(resource.fields(), salt());
    Map<String, Object> given = given(resource, "create");
    Call create = resource.calls().getOrDefault("create", resource.object());
    List<Field> variables = List.copyOf(create.variables().values());
    resources.values().stream()
        .filter(
            other ->
                !other.equals(resource)
                    && !other.isSingle()
                    && Endpoint.shape(create.path())
                        .startsWith(Endpoint.shape(other.object().path()) + "/"))
        .max(Comparator.comparingInt(other -> other.object().variables().size()))
        .ifPresent(
            parent -> {
              List<Field> naming = List.copyOf(parent.object().variables().values());
              for (int i = 0; i < naming.size(); i++) {
                if (!given.containsKey(variables.get(i).attribute)) {
                  arguments.put(
                      variables.get(i).attribute,
                      JsonValues.bare(make(parent).get(naming.get(i).attribute)));
                }
              }
            });
    arguments.putAll(given);
    return arguments;
  }

  private Map<String, Object> given(ResourceModel resource, String step) {
    Map<String, Object> values = new LinkedHashMap<>();
    test(resource)
        .map(step)
        .ifPresent(
            entry ->
                entry
                    .yaml()
                    .allowing(
                        resource.fields().stream()
                            .filter(field -> !field.isResult())
                            .map(field -> field.attribute)
                            .toList(),
                        resource.name())
                    .entries()
                    .forEach((name, each) -> values.put(name, resolve(each.value()))));
    return values;
  }

  /** A scalar stays text, which the attribute's type then reads. */
  private Object resolve(Syntax given) {
    if (given instanceof Syntax.Scalar scalar) {
      return REFERENCE
          .matcher(scalar.text())
          .replaceAll(
              found -> {
                ResourceModel other = resources.get(found.group(1));
                if (other == null || !make(other).entries().containsKey(found.group(2))) {
                  throw given.place().mistake(found.group() + " names no resource and attribute");
                }
                return Matcher.quoteReplacement(JsonValues.bare(make(other).get(found.group(2))));
              });
    }
    return given instanceof Syntax.Mapping map
        ? map.entries().values().stream()
            .collect(Collectors.toMap(Syntax.Entry::key, each -> resolve(each.value())))
        : given.oneOrMany().stream().map(this::resolve).toList();
  }

  private Value make(ResourceModel other) {
    Optional<Value> known = made.putIfAbsent(other.name(), Optional.empty());
    if (known != null) {
      return known.orElseThrow(
          () -> test(other).mistake("create", "the test of " + other.name() + " needs itself"));
    }
    Map<String, Object> arguments = arguments(other);
    TestResource object = scenario.resource(config.name() + "_" + other.name());
    step(other, Advice.Step.CREATE, () -> object.apply(arguments));
    made.put(other.name(), Optional.of(object.state()));
    return object.state();
  }

  private static String salt() {
    return ThreadLocalRandom.current()
        .ints(6, 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  private static void step(ResourceModel resource, Advice.Step step, Runnable work) {
    try {
      work.run();
    } catch (AssertionError e) {
      String failure = String.valueOf(e.getMessage());
      throw new AssertionError(
          resource.name()
              + " failed in "
              + step.doing
              + ":\n"
              + failure
              + (failure.contains(" got no answer")
                  ? "\n\nCheck that the server is up, and run the test again."
                  : "\n\nTo mend it, at "
                      + resource.entry().yaml().place()
                      + ", "
                      + Advice.of(resource, step, failure)),
          e);
    }
  }
}
