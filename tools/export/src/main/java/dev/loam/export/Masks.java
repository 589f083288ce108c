package dev.loam.export;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stands in for what an export must not or cannot show. */
final class Masks {
  static final Value SECRET = Value.of(Redactor.MASK);
  static final Value UNKNOWN = Value.of("(known after apply)");

  private Masks() {}

  /**
   * Returns an object with a mask for each attribute that the schema calls secret. It need not be
   * of the schema's type.
   */
  static Value bySchema(Schema schema, Value object) {
    if (!object.hasEntries()) {
      return object;
    }
    Map<String, Value> masked = new HashMap<>(object.entries());
    for (Attribute attribute : schema.attributes()) {
      masked.computeIfPresent(
          attribute.name(),
          (name, value) -> {
            if (Sensitivity.isSecret(attribute)) {
              return value.isNull() ? value : SECRET;
            }
            if (!attribute.isNested()) {
              return Documents.isDocument(attribute) ? Documents.meaning(value) : value;
            }
            return NestedObjects.isSingle(attribute)
                ? bySchema(attribute.nested(), value)
                : each(value, (step, element) -> bySchema(attribute.nested(), element));
          });
    }
    return Value.object(masked);
  }

  /**
   * Returns a value without whatever has a mask in its text, and adds the places that went to
   * {@code removed}.
   */
  static Value removeSecrets(Value value, AttributePath path, Set<String> removed) {
    if (Documents.isText(value) && value.asString().contains(Redactor.MASK)) {
      removed.add(path.toString());
      return Value.nullOf(Type.DYNAMIC);
    }
    return each(value, (step, part) -> removeSecrets(part, path.resolve(step), removed));
  }

  /** Returns a value with a mark for each unknown, and adds their places to {@code marked}. */
  static Value markUnknowns(Value value, AttributePath path, Set<String> marked) {
    if (value.isUnknown()) {
      marked.add(path.toString());
      return UNKNOWN;
    }
    return each(value, (step, part) -> markUnknowns(part, path.resolve(step), marked));
  }

  private static Value each(Value value, BiFunction<AttributePath, Value, Value> rewrite) {
    if (value.hasElements()) {
      return Value.tuple(
          IntStream.range(0, value.elements().size())
              .mapToObj(i -> rewrite.apply(AttributePath.ROOT.index(i), value.elements().get(i)))
              .toList());
    }
    return !value.hasEntries()
        ? value
        : Value.object(
            value.entries().entrySet().stream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey,
                        entry ->
                            rewrite.apply(
                                JsonValues.path(AttributePath.ROOT, entry.getKey()),
                                entry.getValue()))));
  }
}
