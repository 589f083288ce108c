package dev.loam.engine.plan;

import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Rounding;
import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What arguments mean, with spelling, results and the difference between null and empty taken out.
 */
public final class SemanticEquality {
  private static final Value NOTHING = Value.nullOf(Type.DYNAMIC);
  private static final Equivalence JSON = text -> Json.print(Json.parse(text));

  private SemanticEquality() {}

  /** Returns whether two values of an attribute are known to mean the same. */
  public static boolean same(Attribute attribute, Value a, Value b) {
    if (a.isWhollyKnown() && a.equals(b)) {
      return true;
    }
    Value meaning = of(attribute, a);
    return meaning.isWhollyKnown() && meaning.equals(of(attribute, b));
  }

  /** Returns whether users set this attribute and state keeps it. */
  static boolean isStoredArgument(Attribute attribute) {
    return !attribute.isResult() && !attribute.isWriteOnly();
  }

  /** Returns a value that is equal for objects whose {@code counted} arguments mean the same. */
  static Value of(Schema schema, Value object, Predicate<Attribute> counted) {
    if (!object.isPresent()) {
      return object;
    }
    return Value.tuple(
        schema.attributes().stream()
            .filter(attribute -> isStoredArgument(attribute) && counted.test(attribute))
            .map(attribute -> of(attribute, object.get(attribute.name()), counted))
            .toList());
  }

  /** Returns a value that is equal for values of an attribute that mean the same. */
  public static Value of(Attribute attribute, Value value) {
    return of(attribute, value, any -> true);
  }

  private static Value of(Attribute attribute, Value value, Predicate<Attribute> counted) {
    if (isNothing(attribute, value)) {
      return NOTHING;
    }
    if (Documents.isDocument(attribute)) {
      return Documents.meaning(value);
    }
    if (!attribute.isNested() || attribute.isResult()) {
      Value content = isDynamic(attribute) ? untyped(value) : value;
      return equivalence(attribute)
          .map(equivalence -> normalize(equivalence, content))
          .orElse(content);
    }
    return ofEach(attribute, value, element -> of(attribute.nested(), element, counted));
  }

  /** Returns the meaning of a nested attribute, given that of each object in it. */
  static Value ofEach(Attribute attribute, Value value, UnaryOperator<Value> meaning) {
    UnaryOperator<Value> object = element -> element.isPresent() ? meaning.apply(element) : element;
    return isNothing(attribute, value)
        ? NOTHING
        : NestedObjects.isSingle(attribute) ? object.apply(value) : each(value, object);
  }

  /** Returns whether a value is null or an empty collection, which APIs do not tell apart. */
  static boolean isNothing(Attribute attribute, Value value) {
    return value.isNull()
        || (attribute.type().isCollection()
            && value.isPresent()
            && (value.hasEntries() ? value.entries().isEmpty() : value.elements().isEmpty()));
  }

  static Optional<Equivalence> equivalence(Attribute attribute) {
    return attribute
        .equivalence()
        .or(() -> attribute.isJson() ? Optional.of(JSON) : Optional.empty());
  }

  static Value normalize(Equivalence equivalence, Value value) {
    if (equivalence instanceof Rounding rounding && value.kind() == Type.Kind.NUMBER) {
      return rounding.round(value);
    }
    if (value.isPresent() && value.kind() == Type.Kind.STRING) {
      try {
        return Value.of(equivalence.normalize(value.asString()));
      } catch (RuntimeException unreadable) {
        return value;
      }
    }
    return each(value, element -> normalize(equivalence, element));
  }

  private static Value each(Value collection, UnaryOperator<Value> rewrite) {
    Value rewritten = JsonValues.each(collection, rewrite);
    return collection.hasElements() && collection.kind() == Type.Kind.SET
        ? Value.set(Type.DYNAMIC, rewritten.elements())
        : rewritten;
  }

  /** Returns whether some part of an attribute's value may be of any type. */
  static boolean isDynamic(Attribute attribute) {
    return attribute.type().hasDynamic();
  }

  /** An API that speaks JSON cannot say whether it was given a list, a set or a tuple. */
  private static Value untyped(Value value) {
    return JsonValues.each(value, SemanticEquality::untyped);
  }
}
