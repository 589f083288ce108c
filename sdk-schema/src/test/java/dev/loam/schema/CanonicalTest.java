package dev.loam.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.schema.json.Canonical;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Stored digests rest on these exact texts. */
class CanonicalTest {
  @Test
  void eachKindOfValueHasItsStatedText() {
    Value value =
        Value.object(
            Map.of(
                "text", Value.of("e\u0301 \"a\" \\ \n\t\u007f"),
                "numbers",
                    Value.tuple(
                        List.of(
                            Value.of(new BigDecimal("1.50")),
                            Value.of(new BigDecimal("1E+3")),
                            Value.of(-1e-7),
                            Value.of(Double.NEGATIVE_INFINITY))),
                "set", Value.set(Type.STRING, List.of(Value.of("b"), Value.of("a"))),
                "map", Value.map(Type.BOOL, Map.of("k", Value.of(true))),
                "absent",
                    Value.list(
                        Type.STRING,
                        List.of(Value.nullOf(Type.STRING), Value.unknown(Type.STRING)))));
    assertThat(Canonical.text(value))
        .isEqualTo(
            "{\"absent\": [null, (unknown)], \"map\": {\"k\": true}, \"numbers\": [1.5, 1000,"
                + " -0.0000001, -Infinity], \"set\": [\"a\", \"b\"], \"text\": \"\u00e9 \\\"a\\\""
                + " \\\\ \\n"
                + "\\u0009\\u007f\"}");
  }

  @Test
  void aPathHasItsStatedText() {
    assertThat(
            Canonical.text(
                AttributePath.of("disks").index(0).attribute("labels").key("a\"b").member()))
        .isEqualTo("disks[0].labels[\"a\\\"b\"][*]");
  }
}
