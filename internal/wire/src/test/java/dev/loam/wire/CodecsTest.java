package dev.loam.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.engine.value.TypeJson;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two forms of typed values, against Terraform's bytes and against seeded random values. */
class CodecsTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "\u00e9",
          "e\u0301x",
          "\"\\\n\u0000",
          "\ud83d\ude00",
          "value",
          "type",
          "x".repeat(300));
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-1",
          "0.5",
          "0.1",
          "9223372036854775807",
          "-9223372036854775809",
          "18446744073709551616",
          "1e40",
          "9.31322574615478515625e-10");

  @ParameterizedTest
  @CsvSource({
    "1,01",
    "-1,ff",
    "0.5,cb3fe0000000000000",
    "0.1,a3302e31",
    "9223372036854775807,cf7fffffffffffffff",
    "9223372036854775808,b339323233333732303336383534373735383038"
  })
  void writesNumbersAsTerraformDoes(String number, String expected) {
    byte[] bytes = Msgpack.encode(Value.of(new BigDecimal(number)), Type.NUMBER);
    assertThat(HexFormat.of().formatHex(bytes)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "cfffffffffffffffff,18446744073709551615",
    "ca3fc00000,1.5",
    "cb3fb999999999999a,0.1",
    "d40000,(unknown)",
    "c7030c8101c2,(unknown)",
    "c0,null",
    "cb7ff0000000000000,Infinity"
  })
  void readsEveryFormOfANumber(String hex, String expected) {
    assertThat(Msgpack.decode(HexFormat.of().parseHex(hex), Type.NUMBER)).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "91", "91db7fffffff", "dd7fffffff", "9101", "9090", "91c1"})
  void refusesBytesThatAreNotAValueOfTheType(String hex) {
    assertThatThrownBy(() -> Msgpack.decode(HexFormat.of().parseHex(hex), Type.list(Type.STRING)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void readsStateAsLenientlyAsGoProvidersDo() {
    Type type =
        Type.object(
            Map.of(
                "text",
                Type.STRING,
                "count",
                Type.NUMBER,
                "on",
                Type.BOOL,
                "missing",
                Type.STRING,
                "free",
                Type.DYNAMIC));
    Value state =
        StateJson.decode(
            Json.parse(
                "{\"text\":1.5,\"count\":\"2\",\"on\":1,\"extra\":0,\"free\":{\"value\":[\"b\",\"a\"],\"type\":[\"set\",\"string\"]}}"),
            type);
    assertThat(state)
        .hasToString(
            "{\"count\": 2, \"free\": [\"a\", \"b\"], \"missing\": null, \"on\": true, \"text\":"
                + " \"1.5\"}");
  }

  @Property(seed = "2", tries = 1000)
  void messagePackReturnsWhatItWasGiven(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = type(random, 3, true);
    Value value = value(random, type, true);
    Value back = Msgpack.decode(Msgpack.encode(value, type), type);
    assertThat(back).isEqualTo(value);
    assertThat(back.type()).isEqualTo(value.type());
    assertThat(TypeJson.parse(TypeJson.print(type))).isEqualTo(type);
  }

  @Property(seed = "3", tries = 1000)
  void stateJsonReturnsWhatItWasGiven(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = type(random, 3, true);
    Value value = value(random, type, false);
    Value back = StateJson.decode(Json.parse(Json.print(StateJson.encode(value, type))), type);
    assertThat(back).isEqualTo(value);
    assertThat(back.type()).isEqualTo(value.type());
  }

  private static Type type(Random random, int depth, boolean dynamic) {
    Supplier<Type> inner = () -> type(random, depth - 1, dynamic);
    return switch (random.nextInt(depth == 0 ? 4 : 9)) {
      case 0 -> Type.STRING;
      case 1 -> Type.NUMBER;
      case 2 -> Type.BOOL;
      case 3 -> dynamic ? Type.DYNAMIC : Type.STRING;
      case 4 -> Type.list(inner.get());
      case 5 -> Type.set(inner.get());
      case 6 -> Type.map(inner.get());
      case 7 -> Type.tuple(Stream.generate(inner).limit(random.nextInt(3)).toList());
      default -> Type.object(keyed(random, inner));
    };
  }

  private static Value value(Random random, Type type, boolean unknowns) {
    if (random.nextInt(8) == 0) {
      return unknowns && random.nextBoolean() ? Value.unknown(type) : Value.nullOf(type);
    }
    Supplier<Value> element = () -> value(random, type.element(), unknowns);
    return switch (type.kind()) {
      case STRING -> Value.of(TEXTS.get(random.nextInt(TEXTS.size())));
      case BOOL -> Value.of(random.nextBoolean());
      case NUMBER ->
          switch (random.nextInt(4)) {
            case 0 -> Value.of(random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
            case 1 ->
                Value.of(random.nextInt(4) == 0 ? Double.NEGATIVE_INFINITY : random.nextInt());
            default -> Value.of(new BigDecimal(NUMBERS.get(random.nextInt(NUMBERS.size()))));
          };
      case DYNAMIC -> value(random, type(random, 2, false), unknowns);
      case LIST ->
          Value.list(type.element(), Stream.generate(element).limit(random.nextInt(4)).toList());
      case SET ->
          Value.set(type.element(), Stream.generate(element).limit(random.nextInt(4)).toList());
      case MAP -> Value.map(type.element(), keyed(random, element));
      case TUPLE ->
          Value.tuple(type.elements().stream().map(of -> value(random, of, unknowns)).toList());
      case OBJECT ->
          Value.object(
              type.attributes().entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          Map.Entry::getKey, entry -> value(random, entry.getValue(), unknowns))));
    };
  }

  private static <T> Map<String, T> keyed(Random random, Supplier<T> member) {
    Map<String, T> members = new HashMap<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      members.put(TEXTS.get(random.nextInt(TEXTS.size())), member.get());
    }
    return members;
  }
}
