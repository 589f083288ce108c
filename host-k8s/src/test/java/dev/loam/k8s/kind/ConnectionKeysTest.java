package dev.loam.k8s.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Configs;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionKeysTest {
  private final Schema schema =
      InJvm.of(new LabProvider()).get(0).schema().resource("lab_thing").schema();

  private ConnectionKeys keys(String template) {
    return new ConnectionKeys(
        schema,
        Value.fromJava(Map.of("KEY", template)),
        Configs.conform(schema, Value.fromJava(Map.of("name", "a", "password", "p@ss/$1 +"))),
        Value.fromJava(Map.of("host", "[::1]", "url", "https://a/b")));
  }

  private String fill(String template) {
    keys(template).check();
    Map<String, Value> found =
        Map.of("name", Value.of("a?b"), "token", Value.of("made"), "secret", Value.of("theirs"));
    return keys(template)
        .fill(
            schema.objectOf(
                attribute -> found.getOrDefault(attribute.name(), Value.nullOf(attribute.type()))))
        .get("KEY");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          ${{ forProvider.password }}                                  => p@ss/$1 +
          ${{atProvider.token}} ${{ forProvider.size }}                => made 1
          $${{ kept }} $HOME                                           => ${{ kept }} $HOME
          x://u:${{ forProvider.password }}@${{ settings.host }}:1/    => x://u:p%40ss%2F%241%20%2B@[::1]:1/
          x://${{ settings.host }}@h/${{ settings.host }}              => x://%5B%3A%3A1%5D@h/%5B%3A%3A1%5D
          jdbc:x://${{ settings.host }}/?user=${{ atProvider.name }}   => jdbc:x://[::1]/?user=a%3Fb
          ${{ settings.url }}/${{ urlencode(atProvider.name) }}        => https://a/b/a%3Fb
          """)
  void aValueStaysTextWhereverItIsPut(String template, String filled) {
    assertThat(fill(template)).isEqualTo(filled);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          ${{ atProvider.secret }}   => A sensitive argument is under forProvider
          ${{ forProvider.secret }}  => forProvider.secret has no value
          ${{ forProvider.pasword }} => Did you mean password?
          ${{ settings.hots }}       => Did you mean host?
          ${{ settings }}            => Between ${{ and }} goes
          ${{ name }}                => Between ${{ and }} goes
          ${{ atProvider.name        => has no }}
          """)
  void aMistakeIsNamedAndASensitiveArgumentNeverComesFromTheState(String template, String message) {
    assertThatThrownBy(() -> fill(template))
        .hasMessageContainingAll("keys.KEY", message)
        .hasMessageNotContaining("theirs");
  }
}
