package dev.loam.schema.internal;

import static java.util.stream.Collectors.joining;

import dev.loam.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Terraform's JSON notation for types. It is read here because this module has no dependencies. */
public final class TypeJson {
  private final String text;
  private int at;

  private TypeJson(String text) {
    this.text = text;
  }

  /** Returns a type as JSON, such as {@code ["list","string"]}. */
  public static String print(Type type) {
    String name = Text.quote(type.kind().name().toLowerCase(Locale.ROOT));
    return switch (type.kind()) {
      case STRING, NUMBER, BOOL, DYNAMIC -> name;
      case LIST, SET, MAP -> "[" + name + "," + print(type.element()) + "]";
      case TUPLE ->
          type.elements().stream()
              .map(TypeJson::print)
              .collect(joining(",", "[" + name + ",[", "]]"));
      case OBJECT ->
          type.attributes().entrySet().stream()
              .map(entry -> Text.quote(entry.getKey()) + ":" + print(entry.getValue()))
              .collect(joining(",", "[" + name + ",{", "}]"));
    };
  }

  /**
   * Reads a type.
   *
   * @throws IllegalArgumentException if the text is not one, or nests too deeply
   */
  public static Type parse(String text) {
    TypeJson parser = new TypeJson(text);
    Type type = parser.type(1);
    parser.skipSpace();
    if (parser.at < text.length()) {
      throw parser.expected("the end");
    }
    return type;
  }

  private Type type(int depth) {
    if (depth > Limits.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the type nests more than " + Limits.MAX_DEPTH + " levels deep");
    }
    if (!accept('[')) {
      return switch (string()) {
        case "string" -> Type.STRING;
        case "number" -> Type.NUMBER;
        case "bool" -> Type.BOOL;
        case "dynamic" -> Type.DYNAMIC;
        default -> throw expected("string, number, bool or dynamic");
      };
    }
    String kind = string();
    expect(',');
    Type type =
        switch (kind) {
          case "list" -> Type.list(type(depth + 1));
          case "set" -> Type.set(type(depth + 1));
          case "map" -> Type.map(type(depth + 1));
          case "tuple" -> tuple(depth);
          case "object" -> object(depth);
          default -> throw expected("list, set, map, tuple or object");
        };
    expect(']');
    return type;
  }

  private Type tuple(int depth) {
    List<Type> elements = new ArrayList<>();
    sequence('[', ']', () -> elements.add(type(depth + 1)));
    return Type.tuple(elements);
  }

  private Type object(int depth) {
    Map<String, Type> attributes = new HashMap<>();
    sequence(
        '{',
        '}',
        () -> {
          String name = string();
          expect(':');
          attributes.put(name, type(depth + 1));
        });
    if (accept(',')) {
      // The names of optional attributes only guide conversion: a value carries every attribute.
      sequence('[', ']', this::string);
    }
    return Type.object(attributes);
  }

  private void sequence(char open, char close, Runnable item) {
    expect(open);
    if (!accept(close)) {
      do {
        item.run();
      } while (accept(','));
      expect(close);
    }
  }

  private String string() {
    expect('"');
    StringBuilder string = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      string.append(c == '\\' ? escaped() : c);
    }
    return string.toString();
  }

  private char escaped() {
    char c = next();
    if (c == 'u') {
      return (char)
          HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
    }
    int index = "\"\\/bfnrt".indexOf(c);
    if (index < 0) {
      throw expected("an escape");
    }
    return "\"\\/\b\f\n\r\t".charAt(index);
  }

  private char next() {
    if (at == text.length()) {
      throw expected("a closing quote");
    }
    return text.charAt(at++);
  }

  private void expect(char c) {
    if (!accept(c)) {
      throw expected("'" + c + "'");
    }
  }

  private boolean accept(char c) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == c;
    if (found) {
      at++;
    }
    return found;
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("not a type: expected " + what + " at character " + at);
  }
}
