package dev.loam.k8s.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class NumbersTest {
  @Test
  void whatKubernetesWouldRoundIsSetAsideAndComesBackExact() {
    Value fields =
        Json.parse("{\"small\": 0.5, \"inner\": {\"big\": 123456789012345678901234567890}}");
    Map<String, String> exact = new TreeMap<>();
    Value kept = Numbers.setAside(fields, exact);
    assertThat(Json.print(kept)).isEqualTo("{\"inner\":{},\"small\":0.5}");
    assertThat(Numbers.putBack(kept, Value.fromJava(exact))).isEqualTo(fields);
  }

  @Test
  void aNumberThatMayHaveBeenRoundedIsRefusedByItsPath() {
    assertThatThrownBy(
            () ->
                Numbers.refuseRounded(Json.parse("{\"a\": [1, 0.12345678901234567]}"), "spec", ""))
        .hasMessageContaining("spec.a[1]");
  }
}
