package dev.loam.expressions.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class YamlTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "no",
          "null",
          "false",
          "1",
          "0x",
          "_",
          ".",
          "-",
          " ",
          "\n",
          "\r",
          "\t",
          "\u0085",
          "\u2028",
          "\u007f",
          "\u0001",
          "é",
          "😀",
          "#",
          ":",
          "'",
          "\"",
          "\\",
          "~",
          "${",
          "}",
          "e",
          "<<",
          "2001-01-01",
          "letters",
          "\ufeff",
          "---",
          "inf",
          "?");

  private final Random random = new Random(1);

  private String text() {
    return random
        .ints(random.nextInt(5), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  private Value value(int depth) {
    return switch (random.nextInt(depth > 0 ? 9 : 5)) {
      case 0 -> Value.of(BigDecimal.valueOf(random.nextInt(-999, 999), random.nextInt(-8, 16)));
      case 1 -> random.nextBoolean() ? Value.of(true) : Value.nullOf(Type.DYNAMIC);
      case 5, 6 ->
          Value.object(
              Stream.generate(this::text)
                  .limit(random.nextInt(3))
                  .distinct()
                  .collect(Collectors.toMap(key -> key, key -> value(depth - 1))));
      case 7, 8 ->
          Value.tuple(Stream.generate(() -> value(depth - 1)).limit(random.nextInt(3)).toList());
      default -> Value.of(text());
    };
  }

  private static List<Value> read(String yaml) {
    return new YamlReader()
        .read(yaml.getBytes(UTF_8), "it").stream().map(document -> document.toJson()).toList();
  }

  @Test
  void whatIsPrintedReadsBackTheSame() {
    for (int i = 0; i < 5000; i++) {
      Value value = Value.tuple(List.of(value(3)));
      assertThat(read(Yaml.print(value))).as(Yaml.print(value)).containsExactly(value);
      String two = Yaml.printDocument(value).repeat(2);
      assertThat(read(two)).as(two).containsExactly(value, value);
    }
  }

  @Test
  void aDocumentQuotesItsStringsAndOnlyTheKeysThatKubernetesWouldRetype() {
    assertThat(Yaml.printDocument(Json.parse("{\"kind\": \"A\", \"on\": [1e3, \"a\\nb\"]}")))
        .isEqualTo("---\nkind: \"A\"\n'on':\n- 1000\n- |-\n  a\n  b\n");
    assertThat(Yaml.print(Value.of(""))).isEqualTo("''\n");
  }

  @Test
  void whatKubernetesWouldRefuseOrTakeForALineBreakIsEscaped() {
    assertThat(Yaml.print(Value.of("a\n\u007f \u2028 \ufeff")))
        .isEqualTo("\"a\\n\\u007f \\u2028 \\ufeff\"\n");
  }
}
