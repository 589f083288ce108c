package dev.loam.engine.value;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Plain JSON as values: objects, tuples, strings, exact numbers, bools and untyped nulls. */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Value.MAX_DEPTH)
                  .maxNumberLength(Value.MAX_DIGITS + 8)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Json() {}

  /**
   * Reads one JSON value.
   *
   * @throws IllegalArgumentException with the place of the mistake, but none of the text
   */
  public static Value parse(String json) {
    return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), json));
  }

  /** Like {@link #parse(String)}, for a file's bytes. */
  public static Value parse(byte[] json) {
    return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), json));
  }

  private static Value parse(Supplier<JsonParser> source) {
    try (JsonParser parser = source.get()) {
      if (parser.nextToken() == null) {
        throw new IllegalArgumentException("not valid JSON: it is empty");
      }
      Value value = read(parser);
      if (parser.nextToken() != null) {
        throw mistake(parser.currentTokenLocation());
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new IllegalArgumentException(
          "JSON may nest "
              + Value.MAX_DEPTH
              + " levels deep, with numbers of up to "
              + Value.MAX_DIGITS
              + " digits",
          e);
    } catch (JacksonException e) {
      // Jackson's message quotes the text, which may be a secret.
      throw mistake(e.getLocation());
    }
  }

  private static IllegalArgumentException mistake(@Nullable TokenStreamLocation at) {
    return new IllegalArgumentException(
        "not valid JSON"
            + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
  }

  private static Value read(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          entries.put(name, read(parser));
        }
        yield Value.object(entries);
      }
      case START_ARRAY -> {
        List<Value> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(parser));
        }
        yield Value.tuple(elements);
      }
      case VALUE_STRING -> Value.of(parser.getString());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Value.of(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> Value.of(parser.getBooleanValue());
      default -> Value.nullOf(Type.DYNAMIC);
    };
  }

  /**
   * Writes a value compactly, with keys in order.
   *
   * @throws IllegalArgumentException if it holds an unknown or an infinity
   */
  public static String print(Value value) {
    return print(value, ObjectWriteContext.empty());
  }

  private static String print(Value value, ObjectWriteContext layout) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(layout, text)) {
      write(value, generator);
    }
    return text.toString();
  }

  /** Like {@link #print}, for a file that people will read and compare. */
  public static String printIndented(Value value) {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    PrettyPrinter layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return print(
            value,
            new ObjectWriteContext.Base() {
              @Override
              public PrettyPrinter getPrettyPrinter() {
                return layout;
              }
            })
        + "\n";
  }

  private static void write(Value value, JsonGenerator out) {
    if (value.isUnknown() || value.isInfinite()) {
      throw new IllegalArgumentException("JSON cannot hold an unknown value or an infinity");
    } else if (value.isNull()) {
      out.writeNull();
    } else if (value.hasEntries()) {
      out.writeStartObject();
      value.entries().forEach((name, entry) -> write(entry, out.writeName(name)));
      out.writeEndObject();
    } else if (value.hasElements()) {
      out.writeStartArray();
      value.elements().forEach(element -> write(element, out));
      out.writeEndArray();
    } else if (value.kind() == Type.Kind.STRING) {
      out.writeString(value.asString());
    } else if (value.kind() == Type.Kind.NUMBER) {
      out.writeNumber(value.asNumber().toPlainString());
    } else {
      out.writeBoolean(value.asBoolean());
    }
  }
}
