package dev.loam.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.value.Suggestion;
import dev.loam.schema.Type;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The declared variables, each with the value that wins: a flag, then a file, then the environment,
 * then its default.
 */
final class Variables {
  static final List<String> KEYS = List.of("default", "description", "sensitive", "type");
  private static final String ENVIRONMENT_PREFIX = "LOAM_VAR_";
  private static final Pattern COLLECTION = Pattern.compile("(list|set|map)\\((.*)\\)");

  /** A variable without a type is read by the type of each place that uses it. */
  record Variable(Syntax value, Optional<Type> type, boolean sensitive) {}

  private final Map<String, Variable> byName = new HashMap<>();

  Variables(List<Syntax.Entry> declared, Inputs inputs, YamlReader yaml) {
    Set<String> names = declared.stream().map(Syntax.Entry::key).collect(Collectors.toSet());
    Map<String, Syntax> fromFiles = new HashMap<>();
    for (Path file : inputs.variableFiles()) {
      yaml.read(file)
          .forEach(
              document ->
                  document
                      .mapping("a variable file")
                      .allowing(names, "the configuration's list of variables")
                      .entries()
                      .forEach((name, entry) -> fromFiles.put(name, entry.value())));
    }
    for (String name : inputs.variables().keySet()) {
      if (!names.contains(name)) {
        throw new Place("--var " + name, 0)
            .mistake("no such variable is declared." + Suggestion.among(names, name));
      }
    }
    for (Syntax.Entry entry : declared) {
      String name = entry.key();
      Syntax.Mapping body =
          entry
              .value()
              .mapping("variable " + name + ", such as {default: ...},")
              .allowing(KEYS, "a variable");
      Optional<Type> type = body.get("type").map(text -> type(text.scalar("type"), text.place()));
      Optional<Syntax> fallback =
          Optional.ofNullable(body.entries().get("default")).map(Syntax.Entry::value);
      boolean collection =
          type.map(Type::isCollection)
              .orElseGet(
                  () -> fallback.filter(value -> !(value instanceof Syntax.Scalar)).isPresent());
      Syntax value =
          given(inputs.variables().get(name), "--var " + name, collection, yaml)
              .or(() -> Optional.ofNullable(fromFiles.get(name)))
              .or(
                  () ->
                      given(
                          inputs.environment().get(ENVIRONMENT_PREFIX + name),
                          ENVIRONMENT_PREFIX + name,
                          collection,
                          yaml))
              .or(() -> fallback)
              .orElseThrow(
                  () ->
                      entry
                          .place()
                          .mistake(
                              "variable "
                                  + name
                                  + " has no value. Give it a default, or use --var "
                                  + name
                                  + "=..., --var-file or "
                                  + ENVIRONMENT_PREFIX
                                  + name));
      byName.put(
          name,
          new Variable(
              value,
              type,
              body.get("sensitive").map(flag -> Scalars.bool(flag, "sensitive")).orElse(false)));
    }
  }

  Collection<Variable> all() {
    return byName.values();
  }

  /** Returns whether a reference such as {@code var.name} names one. */
  boolean declares(String reference) {
    return reference.startsWith("var.") && byName.containsKey(reference.substring("var.".length()));
  }

  Variable get(String name, Place place) {
    Variable variable = byName.get(name);
    if (variable == null) {
      throw place.mistake(
          "there is no variable " + name + "." + Suggestion.among(byName.keySet(), name));
    }
    return variable;
  }

  private static Optional<Syntax> given(
      @Nullable String text, String source, boolean collection, YamlReader yaml) {
    if (text == null) {
      return Optional.empty();
    }
    Place place = new Place(source, 0);
    return Optional.of(
        collection
            ? yaml.read(text.getBytes(UTF_8), source).stream()
                .findFirst()
                .orElseThrow(
                    () ->
                        place.mistake(
                            "it is empty. For a collection with nothing in it, write [] or {}"))
            : new Syntax.Scalar(text, false, place));
  }

  private static Type type(String text, Place place) {
    Matcher collection = COLLECTION.matcher(text.strip());
    if (text.length() < 200 && collection.matches()) {
      Type element = type(collection.group(2), place);
      return switch (collection.group(1)) {
        case "list" -> Type.list(element);
        case "set" -> Type.set(element);
        default -> Type.map(element);
      };
    }
    return switch (text.strip()) {
      case "string" -> Type.STRING;
      case "number" -> Type.NUMBER;
      case "bool" -> Type.BOOL;
      case "any" -> Type.DYNAMIC;
      default ->
          throw place.mistake(
              "a type is string, number, bool, any, or list(...), set(...) or map(...) of one of"
                  + " those");
    };
  }
}
