package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.schema.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypeJsonTest {
  @Test
  void readsTerraformsNotationWithSpacesEscapesAndOptionalNames() {
    assertThat(
            TypeJson.parse(
                " [\"object\", {\"a\\u0062\": [\"set\",\"bool\"], \"c\": [\"tuple\",[]]},"
                    + " [\"c\"]] "))
        .isEqualTo(Type.object(Map.of("ab", Type.set(Type.BOOL), "c", Type.tuple(List.of()))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\"int\"",
        "[\"list\"]",
        "[\"list\",\"string\"",
        "\"bool\" x",
        "\"\\q\"",
        "[\"object\",{\"a\"}]"
      })
  void refusesWhatIsNotAType(String json) {
    assertThatThrownBy(() -> TypeJson.parse(json))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("not ");
  }

  @Test
  void refusesATypePastTheDepthLimit() {
    assertThatThrownBy(() -> TypeJson.parse("[\"list\",".repeat(100_000)))
        .hasMessageContaining("200 levels");
  }
}
