package dev.loam.engine.value;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Terraform's JSON notation for types, such as {@code ["list","string"]}. */
public final class TypeJson {
  private TypeJson() {}

  /** Returns a type as JSON text. */
  public static String print(Type type) {
    return Json.print(encode(type));
  }

  /**
   * Reads a type from JSON text.
   *
   * @throws IllegalArgumentException if the text is not one, or nests too deeply
   */
  public static Type parse(String text) {
    return decode(Json.parse(text));
  }

  static Value encode(Type type) {
    Value name = Value.of(type.kind().name().toLowerCase(Locale.ROOT));
    return switch (type.kind()) {
      case STRING, NUMBER, BOOL, DYNAMIC -> name;
      case LIST, SET, MAP -> Value.tuple(List.of(name, encode(type.element())));
      case TUPLE ->
          Value.tuple(
              List.of(name, Value.tuple(type.elements().stream().map(TypeJson::encode).toList())));
      case OBJECT ->
          Value.tuple(List.of(name, Value.object(each(type.attributes(), TypeJson::encode))));
    };
  }

  static Type decode(Value json) {
    List<Value> parts = json.hasElements() ? json.elements() : List.of(json);
    String name = parts.isEmpty() ? "" : JsonValues.bare(parts.get(0));
    Type type = null;
    if (!json.hasElements()) {
      type =
          switch (name) {
            case "string" -> Type.STRING;
            case "number" -> Type.NUMBER;
            case "bool" -> Type.BOOL;
            case "dynamic" -> Type.DYNAMIC;
            default -> null;
          };
    } else if (parts.size() == 2 || (parts.size() == 3 && name.equals("object"))) {
      // An object's third part names its optional attributes, but a value carries every attribute.
      Value inner = parts.get(1);
      type =
          switch (name) {
            case "list" -> Type.list(decode(inner));
            case "set" -> Type.set(decode(inner));
            case "map" -> Type.map(decode(inner));
            case "tuple" ->
                inner.hasElements()
                    ? Type.tuple(inner.elements().stream().map(TypeJson::decode).toList())
                    : null;
            case "object" ->
                inner.hasEntries() ? Type.object(each(inner.entries(), TypeJson::decode)) : null;
            default -> null;
          };
    }
    if (type == null) {
      throw new IllegalArgumentException("not a type such as \"string\" or [\"list\",\"number\"]");
    }
    return type;
  }

  private static <A, B> Map<String, B> each(Map<String, A> entries, Function<A, B> convert) {
    return entries.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> convert.apply(entry.getValue())));
  }
}
