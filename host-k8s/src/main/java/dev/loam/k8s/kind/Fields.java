package dev.loam.k8s.kind;

import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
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
  /** What the field that stands for a secret argument adds to its name. */
  static final String SECRET_SUFFIX = "SecretRef";

  private Fields() {}

  /** Returns a message that starts with a path, with that path as fields. */
  public static String describe(Diagnostic error) {
    String field = path(error.path());
    return new Diagnostic(
            true,
            error.summary(),
            error.path().isRoot()
                ? error.detail()
                : error.detail().startsWith(error.path().toString())
                    ? field + error.detail().substring(error.path().toString().length())
                    : field + ": " + error.detail(),
            AttributePath.ROOT)
        .toString();
  }

  /** Returns a path as fields. */
  public static String path(AttributePath path) {
    AttributePath fields = AttributePath.ROOT;
    for (AttributePath.Step step : path.steps()) {
      fields =
          step.attribute().isPresent()
              ? fields.attribute(Names.camelCase(step.attribute().get()))
              : fields.then(step);
    }
    return fields.toString();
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
              ? rest.remove(Names.camelCase(attribute.name()) + SECRET_SUFFIX)
              : null;
      Value value = rest.remove(Names.camelCase(attribute.name()));
      if (reference != null) {
        attributes.put(attribute.name(), secrets.apply(attribute, reference));
      } else if (value != null && attribute.isNested()) {
        UnaryOperator<Value> object = each -> toAttributes(attribute.nested(), each, secrets);
        attributes.put(
            attribute.name(), isSingle(attribute) ? object.apply(value) : each(value, object));
      } else if (value != null) {
        attributes.put(attribute.name(), rename(attribute.type(), value, false));
      }
    }
    // What is left over goes on, to be refused by name.
    attributes.putAll(rest);
    return Value.object(attributes);
  }

  /** Returns an object's values as fields, without those that are secret or null. */
  public static Value toFields(Schema schema, Value object) {
    if (!object.isPresent()) {
      return object;
    }
    Map<String, Value> fields = new HashMap<>();
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (value.isPresent() && !Sensitivity.isSecret(attribute)) {
        UnaryOperator<Value> nested = each -> toFields(attribute.nested(), each);
        fields.put(
            Names.camelCase(attribute.name()),
            !attribute.isNested()
                ? rename(attribute.type(), value, true)
                : isSingle(attribute) ? nested.apply(value) : each(value, nested));
      }
    }
    return Value.object(fields);
  }

  /** Returns an object's secret results by their paths, with dots between the steps. */
  public static Map<String, Value> secretResults(Schema schema, Value object) {
    Map<String, Value> found = new TreeMap<>();
    collectSecrets(schema, object, "", false, found);
    return found;
  }

  private static void collectSecrets(
      Schema schema, Value object, String prefix, boolean insideResult, Map<String, Value> found) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      String name = prefix + Names.camelCase(attribute.name());
      if (attribute.isSensitive()
          && value.isPresent()
          && (insideResult || attribute.isResult() || attribute.serverDefault().isPresent())) {
        found.put(name, value);
      } else if (attribute.isNested() && !attribute.isSensitive()) {
        Elements elements = Elements.of(attribute, value);
        List<String> keys = value.hasEntries() ? List.copyOf(value.entries().keySet()) : List.of();
        for (int i = 0; i < elements.size(); i++) {
          collectSecrets(
              attribute.nested(),
              elements.get(i),
              name
                  + "."
                  + (isSingle(attribute)
                      ? ""
                      : (keys.isEmpty() ? String.valueOf(i) : keys.get(i)) + "."),
              insideResult || attribute.isResult(),
              found);
        }
      }
    }
  }

  static boolean isSingle(Attribute attribute) {
    return attribute.nesting() == Nesting.SINGLE || attribute.nesting() == Nesting.GROUP;
  }

  /**
   * Renames the attributes of object types. The keys of maps and dynamic values are data, and stay.
   */
  private static Value rename(Type type, Value value, boolean toFields) {
    if (type.kind() != Type.Kind.OBJECT || !value.hasEntries()) {
      return type.isCollection()
          ? each(value, element -> rename(type.element(), element, toFields))
          : value;
    }
    Map<String, Value> renamed = new HashMap<>(value.entries());
    type.attributes()
        .forEach(
            (name, of) -> {
              Value member = renamed.remove(toFields ? name : Names.camelCase(name));
              if (member != null) {
                renamed.put(toFields ? Names.camelCase(name) : name, rename(of, member, toFields));
              }
            });
    return Value.object(renamed);
  }

  private static Value each(Value collection, UnaryOperator<Value> rewrite) {
    if (collection.hasEntries()) {
      return Value.object(
          collection.entries().entrySet().stream()
              .collect(
                  Collectors.toMap(Map.Entry::getKey, entry -> rewrite.apply(entry.getValue()))));
    }
    return collection.hasElements()
        ? Value.tuple(collection.elements().stream().map(rewrite).toList())
        : collection;
  }
}
