package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.value.ManifestFields;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Converts between a schema's values and an object's fields, which are in camel case and hold no
 * secrets.
 */
public final class Fields {

  private Fields() {}

  /** Returns a message that starts with a path, with that path as fields. */
  public static String describe(Diagnostic error) {
    return Diagnostic.of(
            error.summary(),
            error.path().isRoot()
                ? error.detail()
                : path(error.path()) + ": " + DiagnosticText.problem(error))
        .toString();
  }

  /** Returns the field that sets an argument, which for a secret refers to a Secret. */
  public static String name(Attribute attribute) {
    return Names.camelCase(attribute.name())
        + (Sensitivity.isSecret(attribute) ? ManifestFields.SECRET_SUFFIX : "");
  }

  /** Returns a path as fields. */
  public static String path(AttributePath path) {
    return path.steps().stream()
        .map(
            step ->
                step.attribute().map(name -> "." + Names.camelCase(name)).orElseGet(step::toString))
        .collect(Collectors.joining())
        .replaceFirst("^\\.", "");
  }

  /**
   * Returns fields under their attributes' names.
   *
   * @param secrets reads the value of a secret argument, given its reference
   */
  public static Value toAttributes(
      Schema schema, Value fields, BiFunction<Attribute, Value, Value> secrets) {
    if (!fields.hasEntries()) {
      return fields;
    }
    Map<String, Value> rest = new HashMap<>(fields.entries());
    Map<String, Value> attributes = new HashMap<>();
    for (Attribute attribute : schema.attributes()) {
      Value reference =
          Sensitivity.isSecret(attribute)
              ? rest.remove(Names.camelCase(attribute.name()) + ManifestFields.SECRET_SUFFIX)
              : null;
      Value value = rest.remove(Names.camelCase(attribute.name()));
      if (reference != null) {
        attributes.put(attribute.name(), secrets.apply(attribute, reference));
      } else if (value != null && attribute.isNested()) {
        UnaryOperator<Value> object = each -> toAttributes(attribute.nested(), each, secrets);
        attributes.put(
            attribute.name(),
            NestedObjects.isSingle(attribute)
                ? object.apply(value)
                : JsonValues.each(value, object));
      } else if (value != null) {
        attributes.put(attribute.name(), Names.fromFields(attribute.type(), value));
      }
    }
    // Unknown fields are kept, so that validation refuses them by name.
    attributes.putAll(rest);
    return Value.object(attributes);
  }

  /** Returns an object's values as fields, without those that are secret or null. */
  public static Value toFields(Schema schema, Value object) {
    return toFields(schema, object, Secrets.NONE);
  }

  /** Which secret values to keep. */
  enum Secrets {
    NONE,
    RESULTS,
    ALL
  }

  static Value toFields(Schema schema, Value object, Secrets kept) {
    if (!object.isPresent()) {
      return object;
    }
    Map<String, Value> fields = new HashMap<>();
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      Secrets inside =
          kept == Secrets.RESULTS && (attribute.isResult() || isSecretResult(attribute))
              ? Secrets.ALL
              : kept;
      if (value.isPresent() && (inside == Secrets.ALL || !Sensitivity.isSecret(attribute))) {
        UnaryOperator<Value> nested = each -> toFields(attribute.nested(), each, inside);
        fields.put(
            Names.camelCase(attribute.name()),
            !attribute.isNested()
                ? Names.toFields(attribute.type(), value)
                : NestedObjects.isSingle(attribute)
                    ? nested.apply(value)
                    : JsonValues.each(value, nested));
      }
    }
    return Value.object(fields);
  }

  static boolean isSecretResult(Attribute attribute) {
    return attribute.isSensitive()
        && (attribute.isResult() || attribute.serverDefault().isPresent());
  }

  /** Returns whether the provider gives an object of this schema any secret. */
  public static boolean hasSecretResults(Schema schema) {
    return schema.contains(
        attribute ->
            isSecretResult(attribute)
                || (attribute.isResult() && Sensitivity.holdsSecret(attribute)));
  }

  /**
   * Returns an object's secret results, and its secret arguments too if asked, by their paths with
   * dots between the steps.
   */
  static Map<String, Value> secrets(Schema schema, Value object, boolean arguments) {
    Map<String, Value> found = new TreeMap<>();
    collectSecrets(schema, object, "", arguments, found);
    return found;
  }

  private static void collectSecrets(
      Schema schema, Value object, String prefix, boolean all, Map<String, Value> found) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      String name = prefix + Names.camelCase(attribute.name());
      if (Sensitivity.isSecret(attribute)
          && value.isPresent()
          && (all || isSecretResult(attribute))) {
        found.put(name, value);
      } else if (attribute.isNested() && !attribute.isSensitive()) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        List<String> keys = value.hasEntries() ? List.copyOf(value.entries().keySet()) : List.of();
        for (int i = 0; i < elements.size(); i++) {
          collectSecrets(
              attribute.nested(),
              elements.get(i),
              name
                  + "."
                  + (NestedObjects.isSingle(attribute)
                      ? ""
                      : (keys.isEmpty() ? String.valueOf(i) : keys.get(i)) + "."),
              all || attribute.isResult(),
              found);
        }
      }
    }
  }
}
