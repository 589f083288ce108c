package dev.loam.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.loam.engine.value.TypeJson;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.proto.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;

/** Values in the MessagePack form that Terraform exchanges with providers. */
public final class Msgpack {
  static {
    // MessagePack's default buffer reaches into the JDK, which 17 forbids and 25 warns about.
    System.setProperty("msgpack.universal-buffer", "true");
  }

  private static final MessagePack.PackerConfig PACKER =
      new MessagePack.PackerConfig().withBufferSize(512);
  private static final MessagePack.UnpackerConfig UNPACKER =
      new MessagePack.UnpackerConfig().withStringDecoderBufferSize(16);

  private static final Pattern ROUNDED_WHOLE = Pattern.compile("-?\\d{18,}0");

  private final MessageUnpacker in;
  private final int length;

  private Msgpack(byte[] bytes) {
    in = UNPACKER.newUnpacker(bytes);
    length = bytes.length;
  }

  /**
   * Returns a value as a message carries it. A null is a value too, because the legacy SDK does not
   * check for a missing one.
   */
  public static Wire.DynamicValue message(Value value, Type type) {
    return Wire.DynamicValue.newBuilder()
        .setMsgpack(ByteString.copyFrom(encode(value, type)))
        .build();
  }

  /** Writes a value that conforms to {@code type}. */
  public static byte[] encode(Value value, Type type) {
    try (MessageBufferPacker out = PACKER.newBufferPacker()) {
      write(value, type, out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a value of {@code type}. What an unknown says about its eventual value is dropped.
   *
   * @throws IllegalArgumentException if the bytes are not such a value, or nest past the limit
   */
  public static Value decode(byte[] bytes, Type type) {
    Msgpack reader = new Msgpack(bytes);
    try {
      Value value = reader.read(type, 1);
      if (reader.in.hasNext()) {
        throw new IllegalArgumentException("there are bytes after the value");
      }
      return value;
    } catch (IOException | MessagePackException e) {
      throw new IllegalArgumentException(
          "not a MessagePack value of the schema's type, at byte " + reader.in.getTotalReadBytes(),
          e);
    }
  }

  /**
   * Returns whether a message has a number that Terraform may not recognise when it comes back. It
   * compares numbers at a precision that it does not send: {@code pow(2, -30)} and {@code 1 /
   * 1073741824} arrive as the same float, and no one answer equals both. A whole number beyond a
   * long may arrive with its last digits as zeros.
   */
  public static boolean hasAmbiguousNumber(Wire.DynamicValue message) {
    try (MessageUnpacker in = UNPACKER.newUnpacker(message.getMsgpack().toByteArray())) {
      boolean found = false;
      while (!found && in.hasNext()) {
        switch (in.getNextFormat().getValueType()) {
          case ARRAY -> in.unpackArrayHeader();
          case MAP -> in.unpackMapHeader();
          case FLOAT -> {
            double number = in.unpackDouble();
            found =
                Double.isFinite(number)
                    && Value.of(number).asNumber().compareTo(new BigDecimal(number)) != 0;
          }
          case STRING ->
              found =
                  ROUNDED_WHOLE
                      .matcher(new String(in.readPayload(in.unpackRawStringHeader()), ISO_8859_1))
                      .matches();
          default -> in.skipValue();
        }
      }
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Value value, Type type, MessagePacker out) throws IOException {
    if (type.kind() == Type.Kind.DYNAMIC && value.kind() != Type.Kind.DYNAMIC) {
      byte[] json = TypeJson.print(value.type()).getBytes(UTF_8);
      write(
          value,
          value.type(),
          out.packArrayHeader(2).packBinaryHeader(json.length).writePayload(json));
    } else if (value.isUnknown()) {
      out.packExtensionTypeHeader((byte) 0, 1).writePayload(new byte[1]);
    } else if (value.isNull()) {
      out.packNil();
    } else if (value.hasEntries()) {
      out.packMapHeader(value.entries().size());
      for (Map.Entry<String, Value> entry : value.entries().entrySet()) {
        write(
            entry.getValue(),
            type.isCollection()
                ? type.element()
                : requireNonNull(type.attributes().get(entry.getKey())),
            writeString(entry.getKey(), out));
      }
    } else if (value.hasElements()) {
      out.packArrayHeader(value.elements().size());
      for (int i = 0; i < value.elements().size(); i++) {
        write(
            value.elements().get(i),
            type.isCollection() ? type.element() : type.elements().get(i),
            out);
      }
    } else if (value.kind() == Type.Kind.NUMBER) {
      writeNumber(value, out);
    } else if (value.kind() == Type.Kind.STRING) {
      writeString(value.asString(), out);
    } else {
      out.packBoolean(value.asBoolean());
    }
  }

  private static MessagePacker writeString(String text, MessagePacker out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    return out.packRawStringHeader(bytes.length).addPayload(bytes);
  }

  private static void writeNumber(Value value, MessagePacker out) throws IOException {
    double near = value.asDouble();
    if (value.isInfinite()) {
      out.packDouble(near);
      return;
    }
    BigDecimal number = value.asNumber();
    if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
      out.packLong(number.longValueExact());
    } else if (number.scale() > 0
        && Double.isFinite(near)
        && new BigDecimal(near).compareTo(number) == 0
        && Value.of(near).equals(value)) {
      // Terraform compares a float by its shortest text, so that must be this number too.
      out.packDouble(near);
    } else {
      writeString(number.toPlainString(), out);
    }
  }

  private Value read(Type type, int depth) throws IOException {
    if (depth > Value.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the value nests more than " + Value.MAX_DEPTH + " levels deep");
    }
    if (in.getNextFormat().getValueType() == ValueType.EXTENSION) {
      payload(in.unpackExtensionTypeHeader().getLength());
      return Value.unknown(type);
    }
    if (in.tryUnpackNil()) {
      return Value.nullOf(type);
    }
    return switch (type.kind()) {
      case STRING -> Value.of(string());
      case BOOL -> Value.of(in.unpackBoolean());
      case NUMBER -> number();
      case LIST -> Value.list(type.element(), elements(type, depth));
      case SET -> Value.set(type.element(), elements(type, depth));
      case TUPLE -> Value.tuple(elements(type, depth));
      case MAP -> Value.map(type.element(), entries(type, depth));
      case OBJECT -> Value.object(entries(type, depth));
      case DYNAMIC -> {
        expect(in.unpackArrayHeader() == 2, "a dynamic value must be a type and a value");
        yield read(TypeJson.parse(new String(payload(in.unpackBinaryHeader()), UTF_8)), depth + 1);
      }
    };
  }

  private List<Value> elements(Type type, int depth) throws IOException {
    int size = in.unpackArrayHeader();
    expect(
        type.isCollection() || size == type.elements().size(),
        "a tuple has the wrong number of elements");
    List<Value> elements = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      elements.add(read(type.isCollection() ? type.element() : type.elements().get(i), depth + 1));
    }
    return elements;
  }

  private Map<String, Value> entries(Type type, int depth) throws IOException {
    Map<String, Value> entries = new LinkedHashMap<>();
    // Names come in order. The type's own copy of each is the quickest for a schema to look up.
    Iterator<String> names = type.attributes().keySet().iterator();
    for (int left = in.unpackMapHeader(); left > 0; left--) {
      String given = string();
      String name = names.hasNext() ? names.next() : given;
      String key = name.equals(given) ? name : given;
      Type of = type.isCollection() ? type.element() : type.attributes().get(key);
      if (of == null) {
        throw new IllegalArgumentException(
            "an object has the attribute " + key + ", which its type lacks");
      }
      entries.put(key, read(of, depth + 1));
    }
    expect(
        type.isCollection() || entries.size() == type.attributes().size(),
        "an object lacks an attribute of its type");
    return entries;
  }

  private Value number() throws IOException {
    return switch (in.getNextFormat().getValueType()) {
      case INTEGER -> Value.of(new BigDecimal(in.unpackBigInteger()));
      case FLOAT -> {
        double number = in.unpackDouble();
        // Terraform compares whole numbers exactly, and others by their shortest text.
        yield Double.isFinite(number) && number == Math.rint(number)
            ? Value.of(new BigDecimal(number))
            : Value.of(number);
      }
      default -> {
        String text = string();
        expect(text.length() <= 2 * Value.MAX_DIGITS, "a number has too many digits");
        yield Value.of(new BigDecimal(text));
      }
    };
  }

  private String string() throws IOException {
    return new String(payload(in.unpackRawStringHeader()), UTF_8);
  }

  /** A header can claim any size, so it is checked before memory is set aside. */
  private byte[] payload(int size) throws IOException {
    expect(size <= length - in.getTotalReadBytes(), "the value is cut short");
    return in.readPayload(size);
  }

  private static void expect(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
