package dev.loam.agent.config.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Type;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declared variables, each with the value that wins: a flag, then a file, then the environment,
 * then its default.
 */
public final class Variables {
  public static final List<String> KEYS = List.of("default", "description", "sensitive", "type");
  static final String ENVIRONMENT_PREFIX = "LOAM_VAR_";
  private static final Pattern COLLECTION = Pattern.compile("(list|set|map)\\((.*)\\)");

  /** A variable without a type is read by the type of each place that uses it. */
  public record Variable(Syntax value, Optional<Type> type, boolean sensitive) {}

  private final Map<String, Variable> byName = new HashMap<>();
  private final Set<Syntax> wholes = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> secrets = new HashSet<>();

  public Variables(List<Syntax.Entry> declared, Inputs inputs, YamlReader yaml) {
    Set<String> names = declared.stream().map(Syntax.Entry::key).collect(Collectors.toSet());
    Map<String, Syntax> fromFiles = new HashMap<>();
    for (Path file : inputs.variableFiles()) {
      List<Syntax> documents = yaml.confidentially(() -> yaml.read(file));
      if (documents.stream().allMatch(Syntax::isNull)) {
        throw new SourceLocation(file.toString(), 0)
            .mistake(
                "the file is empty, as after a save that failed. To set no variables, write {}");
      }
      for (Syntax document : documents) {
        document
            .mapping("a variable file, with lines such as name: value,")
            .entries()
            .forEach(
                (name, entry) -> {
                  checkDeclared(name, names, entry.place(), "name: value");
                  fromFiles.put(name, entry.value());
                });
      }
    }
    inputs
        .variables()
        .keySet()
        .forEach(name -> checkDeclared(name, names, new SourceLocation("--var", 0), "NAME=VALUE"));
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
      boolean sensitive =
          body.get("sensitive").map(flag -> Scalars.bool(flag, "sensitive")).orElse(false);
      byName.put(name, new Variable(value, type, sensitive));
      wholes.add(value);
      if (sensitive) {
        collectSecrets(value);
        Stream.ofNullable(inputs.environment().get(ENVIRONMENT_PREFIX + name))
            .forEach(secrets::add);
      }
    }
  }

  /** The error does not quote the unknown name, which may be a mistyped secret. */
  private static void checkDeclared(
      String name, Set<String> names, SourceLocation place, String form) {
    if (!names.contains(name)) {
      throw place.mistake(
          "no such variable is declared. Write each as "
              + form
              + "."
              + Suggestion.among(names, name));
    }
  }

  private void collectSecrets(Syntax value) {
    if (value instanceof Syntax.Mapping mapping) {
      mapping.entries().values().forEach(entry -> collectSecrets(entry.value()));
    } else if (value instanceof Syntax.Sequence sequence) {
      sequence.elements().forEach(this::collectSecrets);
    } else if (!value.isNull()) {
      secrets.add(value.scalar("a variable"));
    }
  }

  /** Returns the text of every sensitive variable, whether or not anything refers to it. */
  public Set<String> secrets() {
    return Set.copyOf(secrets);
  }

  /** Returns whether some YAML is the whole value of a variable, and not a part of one. */
  public boolean isWhole(Syntax syntax) {
    return wholes.contains(syntax);
  }

  public Collection<Variable> all() {
    return byName.values();
  }

  /** Returns whether a reference such as {@code var.name} names one. */
  public boolean declares(String reference) {
    return reference.startsWith("var.") && byName.containsKey(reference.substring("var.".length()));
  }

  public Variable get(String name, SourceLocation place) {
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
    SourceLocation place = new SourceLocation(source, 0);
    return Optional.of(
        collection
            ? yaml.confidentially(() -> yaml.read(text.getBytes(UTF_8), source)).stream()
                .findFirst()
                .orElseThrow(
                    () ->
                        place.mistake(
                            "it is empty. For a collection with nothing in it, write [] or {}"))
            : new Syntax.Scalar(text, false, place));
  }

  private static Type type(String text, SourceLocation place) {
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
