package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the secrets in a value. */
public final class Sensitivity {
  private static final int SHORTEST_BARE_KEY = 4;

  private Sensitivity() {}

  /** Returns whether an attribute's own value must not be shown. */
  public static boolean isSecret(Attribute attribute) {
    return attribute.isSensitive() || attribute.isWriteOnly();
  }

  /** Returns whether an attribute is secret or has a secret one inside. */
  public static boolean holdsSecret(Attribute attribute) {
    return isSecret(attribute)
        || (attribute.isNested() && attribute.nested().contains(Sensitivity::isSecret));
  }

  /** Returns the innermost attribute that a path leads to or into, short of any secret's inside. */
  public static Optional<Attribute> attributeAt(Schema schema, AttributePath path) {
    Optional<Attribute> found = schema.attribute(PathText.attribute(path));
    for (AttributePath.Step step : path.steps().stream().skip(1).toList()) {
      Optional<Attribute> outer = found;
      found =
          outer
              .filter(attribute -> attribute.isNested() && !isSecret(attribute))
              .flatMap(attribute -> step.attribute().flatMap(attribute.nested()::attribute))
              .or(() -> outer);
    }
    return found;
  }

  /**
   * Returns a path, or else only its first step if it leads into a secret, whose keys are secret
   * too.
   *
   * @param sensitive the attributes that are secret besides those that the schema marks
   */
  public static AttributePath outsideSecrets(
      Schema schema, Set<String> sensitive, AttributePath path) {
    String top = PathText.attribute(path);
    return sensitive.contains(top)
            || (path.steps().stream().anyMatch(step -> step.key().isPresent())
                && attributeAt(schema, path).filter(Sensitivity::isSecret).isPresent())
        ? AttributePath.of(top)
        : path;
  }

  /**
   * Returns the text of each string and number in an object's secret attributes, and their maps'
   * keys.
   */
  public static Set<String> secrets(Schema schema, Value object) {
    Set<String> found = new HashSet<>();
    collect(schema, object, found);
    return found;
  }

  /** Returns the text of each string and number in a value. */
  public static Set<String> texts(Value value) {
    Set<String> found = new HashSet<>();
    collect(value, found);
    return found;
  }

  /**
   * Returns the text that would give away a secret map's keys. A short key occurs in many
   * sentences, so it counts only in quotes.
   */
  public static Set<String> keys(Value map) {
    return !map.hasEntries()
        ? Set.of()
        : map.entries().keySet().stream()
            .map(key -> key.length() < SHORTEST_BARE_KEY ? Value.of(key).toString() : key)
            .collect(Collectors.toSet());
  }

  private static void collect(Schema schema, Value object, Set<String> found) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (isSecret(attribute)) {
        collect(value, found);
        if (value.kind() == Type.Kind.MAP && !attribute.isNested()) {
          found.addAll(keys(value));
        }
        if (attribute.isJson()) {
          collect(Documents.meaning(value), found);
          texts(value).forEach(json -> collectParsed(json, found));
        }
      } else if (holdsSecret(attribute)) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        for (int i = 0; i < elements.size(); i++) {
          collect(attribute.nested(), elements.get(i), found);
        }
      }
    }
  }

  private static void collectParsed(String json, Set<String> found) {
    try {
      collect(Json.parse(json), found);
    } catch (IllegalArgumentException invalid) {
      // The whole text is hidden already, and validation refuses it.
    }
  }

  private static void collect(Value value, Set<String> found) {
    if (value.hasEntries()) {
      value.entries().values().forEach(entry -> collect(entry, found));
    } else if (value.hasElements()) {
      value.elements().forEach(element -> collect(element, found));
    } else if (value.isPresent() && value.kind() != Type.Kind.BOOL) {
      found.add(JsonValues.bare(value));
    }
  }
}
