package dev.loam.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.agent.config.reference.References;
import dev.loam.engine.value.TypeJson;
import dev.loam.schema.Type;
import dev.loam.wire.Handshake;
import dev.loam.wire.Msgpack;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What Loam parses itself, as targets for Jazzer. Each must give a value that survives a round
 * trip, or its one kind of refusal.
 */
public final class Parsers {
  private static final List<Type> TYPES =
      Stream.of(
              "\"dynamic\"",
              "\"number\"",
              "[\"set\",\"string\"]",
              "[\"map\",[\"list\",\"dynamic\"]]",
              "[\"object\",{\"a\":\"bool\",\"b\":[\"tuple\",[\"number\",\"dynamic\"]]}]")
          .map(TypeJson::parse)
          .toList();

  /** Each says whether it accepts an input, and throws if what it made of it is wrong. */
  static final Map<String, Predicate<byte[]>> BY_NAME =
      Map.of(
          "msgpack",
          Parsers::msgpack,
          "type",
          bytes ->
              accepted(() -> TypeJson.parse(text(bytes)))
                  .filter(type -> same(TypeJson.parse(TypeJson.print(type)), type))
                  .isPresent(),
          "reference",
          bytes -> References.parse(text(bytes)),
          "handshake",
          bytes ->
              Handshake.parse(text(bytes))
                  .filter(listening -> same(text(bytes).contains(listening.certificate()), true))
                  .isPresent());

  private Parsers() {}

  /** Jazzer calls this, and needs it to be public. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    var unused = BY_NAME.get(System.getProperty("loam.parser")).test(bytes);
  }

  /** Gives each parser input that is far past its limits, for a JVM with little memory. */
  public static void main(String[] arguments) {
    byte[] dynamic =
        HexFormat.of().parseHex("92c409" + HexFormat.of().formatHex("\"dynamic\"".getBytes(UTF_8)));
    ByteArrayOutputStream deep = new ByteArrayOutputStream();
    IntStream.range(0, 100_000).forEach(i -> deep.writeBytes(dynamic));
    Stream.of(
            deep.toByteArray(),
            HexFormat.of().parseHex("dd7fffffff"),
            HexFormat.of().parseHex("db7fffffff"),
            HexFormat.of().parseHex("df7fffffff"),
            HexFormat.of().parseHex("ab3165393939393939393939"))
        .forEach(
            bytes ->
                TYPES.forEach(
                    type -> same(accepted(() -> Msgpack.decode(bytes, type)), Optional.empty())));
    same(accepted(() -> TypeJson.parse("[\"list\",".repeat(500_000))), Optional.empty());
    same(References.parse("${{ a" + ".b".repeat(500_000)), false);
    same(Handshake.parse("1|6|tcp|" + "a".repeat(2_000_000)), Optional.empty());
  }

  private static boolean msgpack(byte[] bytes) {
    return !TYPES.stream()
        .flatMap(
            type ->
                accepted(() -> Msgpack.decode(bytes, type))
                    .filter(value -> same(Msgpack.decode(Msgpack.encode(value, type), type), value))
                    .stream())
        .toList()
        .isEmpty();
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  private static <T> Optional<T> accepted(Supplier<T> parse) {
    try {
      return Optional.of(parse.get());
    } catch (IllegalArgumentException refused) {
      return Optional.empty();
    }
  }

  private static boolean same(Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new AssertionError(actual + " is not " + expected);
    }
    return true;
  }
}
