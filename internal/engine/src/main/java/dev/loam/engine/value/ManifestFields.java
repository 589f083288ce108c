package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Writes a configuration as a user would in a Kubernetes manifest. */
public final class ManifestFields {
  /** What the field that stands for a secret argument adds to its name. */
  public static final String SECRET_SUFFIX = "SecretRef";

  private ManifestFields() {}

  /**
   * Returns the arguments that are set, in camel case, with a reference for each secret one.
   *
   * @param keep takes a secret's field name and text, and returns its key in the Secret
   */
  public static Value of(
      Schema schema, Value arguments, String secretName, BinaryOperator<String> keep) {
    JsonObject fields = new JsonObject();
    for (Attribute attribute : schema.attributes()) {
      Value value = arguments.get(attribute.name());
      String field = Names.camelCase(attribute.name());
      if (value.isNull()) {
        continue;
      }
      if (Sensitivity.isSecret(attribute)) {
        String text = attribute.type().equals(Type.STRING) ? value.asString() : Json.print(value);
        fields.put(
            field + SECRET_SUFFIX, Map.of("name", secretName, "key", keep.apply(field, text)));
      } else if (attribute.isNested()) {
        UnaryOperator<Value> nested = each -> of(attribute.nested(), each, secretName, keep);
        fields.put(
            field,
            NestedObjects.isSingle(attribute)
                ? nested.apply(value)
                : JsonValues.each(value, nested));
      } else {
        fields.put(field, Names.toFields(attribute.type(), value));
      }
    }
    return fields.build();
  }
}
