package dev.loam.k8s.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SpecTest {
  private static final Schema SUBJECT =
      Schema.builder()
          .add(Attribute.of("name", Type.STRING))
          .add(Attribute.of("size", Type.NUMBER))
          .build();

  private static Schema schema(Nesting nesting) {
    return Schema.builder().add(Attribute.block("subject", nesting, SUBJECT)).build();
  }

  private static Value json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  private static Spec spec(Schema schema, String forProvider) {
    return Spec.of(
        schema,
        json(
            "{'forProvider': {'subject': "
                + forProvider
                + "}, 'initProvider': {'subject': [{'size': 1}]}}"),
        Map.of(),
        (attribute, reference) -> reference);
  }

  @ParameterizedTest
  @EnumSource(names = {"LIST", "SET"})
  void aFieldInsideABlockCountsOnlyForTheCreate(Nesting nesting) {
    Schema schema = schema(nesting);
    Spec spec = spec(schema, "[{'name': 'a'}]");
    assertThat(spec.config())
        .isEqualTo(Configs.conform(schema, json("{'subject': [{'name': 'a', 'size': 1}]}")));

    Value drifted = Configs.conform(schema, json("{'subject': [{'name': 'b', 'size': 9}]}"));
    assertThat(new IgnoredChanges(spec.createOnly()).inConfig(schema, spec.config(), drifted))
        .isEqualTo(Configs.conform(schema, json("{'subject': [{'name': 'a', 'size': 9}]}")));
  }

  @Test
  void aSetOfSeveralCannotBeSplitBetweenTheTwo() {
    assertThatThrownBy(() -> spec(schema(Nesting.SET), "[{'name': 'a'}, {'name': 'b'}]"))
        .hasMessageContaining("wholly in forProvider");
  }
}
