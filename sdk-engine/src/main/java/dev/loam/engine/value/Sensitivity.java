package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.internal.JsonValues;
import java.util.HashSet;
import java.util.Set;

/** Finds the secrets in a value. */
public final class Sensitivity {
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

  /** Returns the text of each string and number in an object's secret attributes. */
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

  private static void collect(Schema schema, Value object, Set<String> found) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (isSecret(attribute)) {
        collect(value, found);
        if (attribute.isJson()) {
          collect(Documents.meaning(value), found);
        }
      } else if (holdsSecret(attribute)) {
        Elements elements = Elements.of(attribute, value);
        for (int i = 0; i < elements.size(); i++) {
          collect(attribute.nested(), elements.get(i), found);
        }
      }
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
