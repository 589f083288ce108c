package dev.loam.engine.binding;

import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Short ways for tests to read a model. */
final class Reading {
  private Reading() {}

  /** Reads a model as the only one of its provider. */
  static Model whole(Class<?> type, Role role) {
    Mistakes mistakes = new Mistakes();
    Model model = Model.of(type, role, mistakes);
    mistakes.throwIfAny();
    return model;
  }

  static Model arguments(Class<?> type) {
    return whole(type, Role.ARGUMENTS);
  }

  /** Returns the mistakes that a step throws, without the name of the test's class. */
  static List<String> mistakes(Runnable step) {
    try {
      step.run();
      return List.of();
    } catch (DefinitionException e) {
      return e.mistakes().stream()
          .map(mistake -> mistake.replaceAll("\\b(\\w+Test|KotlinModels)\\.", ""))
          .toList();
    }
  }

  static List<String> mistakes(Class<?> type) {
    return mistakes(() -> arguments(type));
  }

  static Attribute attribute(Model model, String name) {
    return model.schema().attribute(name).orElseThrow();
  }

  /** Says of each attribute whether it is required or optional, or else gives its default. */
  static Map<String, String> uses(Model model) {
    Map<String, String> uses = new TreeMap<>();
    for (Attribute attribute : model.schema().attributes()) {
      uses.put(
          attribute.name(),
          attribute
              .defaultValue()
              .map(value -> Json.print(value).replace('"', '\''))
              .orElse(attribute.isRequired() ? "required" : "optional"));
    }
    return uses;
  }

  /** Reads a configuration from JSON that has single quotes in place of double ones. */
  static Value config(Model model, String json) {
    return Configs.conform(model.schema(), Json.parse(json.replace('\'', '"')));
  }
}
