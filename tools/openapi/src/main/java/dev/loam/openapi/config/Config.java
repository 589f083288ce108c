package dev.loam.openapi.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.engine.value.Json;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.SourceVersion;

/**
 * An author's {@code loam-openapi.yaml}.
 *
 * @param resources each resource's entry by its name, which for a bare path has only that
 */
public record Config(
    Path document, String name, String javaPackage, Entry top, Map<String, Entry> resources) {
  /** The file's name in a project. */
  public static final String FILE = "loam-openapi.yaml";

  /** What a provider's name must match. */
  public static final String NAME = "[a-z][a-z0-9]*";

  private static final Value SCHEMA = Json.parse(schema());

  /** Returns the file's JSON Schema, which both editors and Loam check it by. */
  public static String schema() {
    try (InputStream in =
        requireNonNull(Config.class.getResourceAsStream("loam-openapi.schema.json"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads the file.
   *
   * @throws dev.loam.engine.diagnostic.Failure with the place of a mistake
   */
  public static Config read(Path file) {
    List<Syntax> documents =
        new YamlReader().read(file).stream().filter(each -> !each.isNull()).toList();
    if (documents.size() != 1) {
      throw new SourceLocation(file.toString(), 0).mistake("it must have one YAML document");
    }
    check(documents.get(0), SCHEMA, FILE);
    Entry top = new Entry(documents.get(0).mapping(FILE), Optional.empty());
    if (!SourceVersion.isName(top.text("package").orElseThrow())) {
      throw top.mistake("package", "package must be the name of a Java package");
    }
    Map<String, Entry> resources = new LinkedHashMap<>();
    for (Syntax.Entry each : top.map("resources").orElse(Entry.EMPTY).yaml().entries().values()) {
      if (!each.key().matches("[a-z][a-z0-9]*(_[a-z0-9]+)*")) {
        throw each.place()
            .mistake("a resource's name has lower-case letters, digits and underscores");
      }
      resources.put(
          each.key(),
          new Entry(
              each.value() instanceof Syntax.Mapping map
                  ? map
                  : new Syntax.Mapping(Map.of("path", each), each.place()),
              Optional.of(top)));
    }
    top.map("tests").ifPresent(tests -> tests.yaml().allowing(resources.keySet(), "resources"));
    return new Config(
        file.resolveSibling(top.text("document").orElseThrow()),
        top.text("name").orElseThrow(),
        top.text("package").orElseThrow(),
        top,
        resources);
  }

  /** Checks YAML by the few keywords that the schema uses. */
  private static void check(Syntax given, Value declared, String what) {
    Value schema =
        declared.get("anyOf").isPresent()
            ? declared.get("anyOf").elements().get(given instanceof Syntax.Mapping ? 1 : 0)
            : declared;
    if (schema.get("$ref").isPresent()) {
      check(
          given,
          SCHEMA.get("definitions").get(schema.get("$ref").asString().replaceFirst(".*/", "")),
          what);
    } else if (schema.get("enum").isPresent()) {
      List<String> words =
          schema.get("enum").elements().stream()
              .filter(Value::isPresent)
              .map(Value::asString)
              .toList();
      if (!(given instanceof Syntax.Scalar word && words.contains(word.text()))) {
        throw given.place().mistake(what + " must be one of " + String.join(", ", words));
      }
    } else if (schema.get("type").equals(Value.of("string"))) {
      if (!given
          .scalar(what)
          .matches(
              schema.get("pattern").isPresent() ? schema.get("pattern").asString() : "(?s).+")) {
        throw given
            .place()
            .mistake(
                what + " must start with a lower-case letter, and match " + schema.get("pattern"));
      }
    } else if (schema.get("type").equals(Value.of("boolean"))) {
      Scalars.bool(given, what);
    } else if (schema.get("type").isPresent() && !schema.get("type").equals(Value.of("array"))) {
      Syntax.Mapping map = given.mapping(what);
      if (schema.get("properties").isPresent()) {
        map.allowing(schema.get("properties").entries().keySet(), what);
      }
      JsonValues.elements(schema.get("required")).forEach(key -> map.require(key.asString(), what));
      Value others = schema.get("additionalProperties");
      map.entries()
          .forEach(
              (key, entry) ->
                  check(
                      entry.value(),
                      others.hasEntries() ? others : schema.get("properties").get(key),
                      key));
    }
  }
}
