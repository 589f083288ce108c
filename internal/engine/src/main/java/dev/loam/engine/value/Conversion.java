package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings a value to a type by Terraform's rules. Its failures never quote the value. */
public enum Conversion {
  /** For what users and authors give: an attribute that the type lacks is an error. */
  GIVEN,
  /** For {@link StateJson}. */
  STORED;

  /**
   * Returns {@code value} as a {@code type}.
   *
   * @throws Failure naming the place that does not fit
   */
  public Value convert(Value value, Type type, AttributePath path) {
    if (!value.isPresent()) {
      Type typed = type.kind() == Type.Kind.DYNAMIC ? value.type() : type;
      return value.isNull() ? Value.nullOf(typed) : Value.unknown(typed);
    }
    return switch (type.kind()) {
      case DYNAMIC -> this == STORED ? unwrap(value, path) : value;
      case STRING -> string(value, path);
      case NUMBER -> number(value, path);
      case BOOL -> bool(value, path);
      case LIST, SET, TUPLE -> sequence(value, type, path);
      case MAP -> map(value, type, path);
      case OBJECT -> object(value, type, path);
    };
  }

  /** Returns the failure for a value of the wrong kind. */
  static Failure mismatch(Value value, String wanted, AttributePath path) {
    String found =
        value.hasEntries() ? "map" : value.hasElements() ? "list" : value.type().toString();
    return Failure.invalid(path, "must be " + wanted + ", not a " + found);
  }

  private Value unwrap(Value wrapped, AttributePath path) {
    if (!wrapped.hasEntries() || wrapped.get("type").isNull()) {
      throw Failure.invalid(
          path, "a stored dynamic value must be an object with a value and a type");
    }
    try {
      return convert(wrapped.get("value"), TypeJson.decode(wrapped.get("type")), path);
    } catch (IllegalArgumentException e) {
      throw Failure.invalid(path, String.valueOf(e.getMessage()));
    }
  }

  private static Value string(Value value, AttributePath path) {
    return switch (value.kind()) {
      case STRING -> value;
      case NUMBER, BOOL -> Value.of(value.toString());
      default -> throw mismatch(value, "a string", path);
    };
  }

  private Value number(Value value, AttributePath path) {
    if (value.kind() == Type.Kind.NUMBER) {
      return value;
    }
    if (value.kind() != Type.Kind.STRING) {
      throw mismatch(value, "a number", path);
    }
    String text = value.asString();
    if (this == STORED && (text.equals("+Inf") || text.equals("-Inf"))) {
      return Value.of(text.startsWith("+") ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
    }
    try {
      if (text.length() > 2 * Value.MAX_DIGITS) {
        throw new NumberFormatException();
      }
      return Value.of(new BigDecimal(text));
    } catch (IllegalArgumentException e) {
      throw Failure.invalid(
          path, "must be a number such as 1200 or 0.5, of at most " + Value.MAX_DIGITS + " digits");
    }
  }

  private static Value bool(Value value, AttributePath path) {
    if (value.kind() == Type.Kind.BOOL) {
      return value;
    }
    return switch (JsonValues.bare(value)) {
      case "true", "1" -> Value.of(true);
      case "false", "0" -> Value.of(false);
      default -> throw Failure.invalid(path, "must be true or false");
    };
  }

  private Value sequence(Value value, Type type, AttributePath path) {
    if (!value.hasElements()) {
      throw mismatch(value, "a list", path);
    }
    boolean tuple = type.kind() == Type.Kind.TUPLE;
    if (tuple && value.elements().size() != type.elements().size()) {
      throw Failure.invalid(path, "must have exactly " + type.elements().size() + " elements");
    }
    List<Value> elements = new ArrayList<>();
    for (Value element : value.elements()) {
      int i = elements.size();
      elements.add(
          convert(element, tuple ? type.elements().get(i) : type.element(), path.index(i)));
    }
    if (tuple) {
      return Value.tuple(elements);
    }
    return type.kind() == Type.Kind.SET
        ? Value.set(type.element(), elements)
        : Value.list(type.element(), elements);
  }

  private Value map(Value value, Type type, AttributePath path) {
    if (!value.hasEntries()) {
      throw mismatch(value, "a map", path);
    }
    Map<String, Value> entries = new HashMap<>();
    value
        .entries()
        .forEach((key, entry) -> entries.put(key, convert(entry, type.element(), path.key(key))));
    return Value.map(type.element(), entries);
  }

  private Value object(Value value, Type type, AttributePath path) {
    if (!value.hasEntries()) {
      throw mismatch(value, "a map", path);
    }
    if (this == GIVEN) {
      refuseExtras(value, type, path);
    }
    Map<String, Value> attributes = new LinkedHashMap<>();
    type.attributes()
        .forEach(
            (name, of) -> attributes.put(name, convert(value.get(name), of, path.attribute(name))));
    return Value.object(attributes);
  }

  static void refuseExtras(Value object, Type type, AttributePath path) {
    for (String name : object.entries().keySet()) {
      if (!type.attributes().containsKey(name)) {
        throw Failure.invalid(
            path.attribute(name),
            "there is no such attribute." + Suggestion.among(type.attributes().keySet(), name));
      }
    }
  }
}
