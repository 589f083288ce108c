package dev.loam.k8s.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldPathsTest {
  private final Value fields = Json.parse("{\"name\": \"a\", \"rules\": [{\"port\": 1}]}");

  @ParameterizedTest
  @ValueSource(strings = {"name", "rules[0].port", "rules[1].port", "labels[\"a.b\"]"})
  void whatIsSetAtAPathIsFoundThere(String path) {
    assertThat(FieldPaths.get(FieldPaths.set(fields, path, Value.of(9)), path))
        .contains(Value.of(9));
  }

  @ParameterizedTest
  @CsvSource({"rules[2].port,does not have", "name.first,has no parts", "rules[,is not a path"})
  void aPathThatLeadsNowhereIsRefused(String path, String why) {
    assertThatThrownBy(() -> FieldPaths.set(fields, path, Value.of(9)))
        .hasMessageContaining(path)
        .hasMessageContaining(why);
  }
}
