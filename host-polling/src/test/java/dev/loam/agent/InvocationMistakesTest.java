package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Secret;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.Range;
import dev.loam.api.model.Size;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.NoOpResource;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes in the command line and in the environment, where no file and line can be named. */
class InvocationMistakesTest extends AgentFixture {
  record Login(@FromEnvironment("FAKE_TOKEN") @Size(min = 20) Optional<Secret<String>> token) {}

  record Settings(
      @FromEnvironment("FAKE_URL") Optional<URI> url,
      @FromEnvironment("FAKE_PINS") Optional<Secret<Map<String, Integer>>> pins,
      Login login) {}

  record Spec(@FromEnvironment("FAKE_SIZE") @Range(min = 1) Optional<Integer> size) {}

  static final class Things extends NoOpResource<Spec> {}

  @BeforeEach
  void declare() {
    providers =
        InJvm.of(
            new AdHoc(
                "fake",
                registry ->
                    registry
                        .connect(Settings.class, settings -> settings)
                        .resource("thing", Things.class, settings -> new Things())));
    write("provider: {fake: {login: {}}}\nresource: {fake_thing: {t: {}}}");
  }

  @ParameterizedTest
  @CsvSource({
    "FAKE_URL, http://a MARKER, url: must be a URI",
    "FAKE_TOKEN, MARKER, length of at least 20",
    "FAKE_PINS, MARKER=x, must be a number",
    "FAKE_SIZE, 0, size: must be at least 1",
    "FAKE_SIZE, large, size: must be a number"
  })
  void aWrongValueFromTheEnvironmentNamesItsVariable(String variable, String text, String problem) {
    environment.put(variable, text);
    assertThat(agent("plan").expect(1))
        .contains("from the environment variable " + variable, problem)
        .doesNotContain("MARKER");
  }

  @Test
  void aVariableThatTheConfigurationOverridesIsNeitherCheckedNorBlamed() {
    environment.put("FAKE_SIZE", "0");
    write("provider: {fake: {login: {}}}\nresource: {fake_thing: {t: {size: 2}}}");
    assertThat(agent("plan").expect(2)).contains("size = 2");
    write("provider: {fake: {login: {}}}\nresource: {fake_thing: {t: {size: 0}}}");
    assertThat(agent("plan").expect(1)).contains("at least 1").doesNotContain("FAKE_SIZE");
  }

  @Test
  void aMissingOptionIsNamedWithoutAllTheOthers() {
    assertThat(new InJvm(providers, environment, "agent", "plan", config).expect(1).lines())
        .containsExactly(
            "Missing required option: '--state=FILE|URL'",
            "Run 'loam agent plan --help' for its options.");
  }

  @Test
  void aMisspeltOptionGetsASuggestion() {
    assertThat(agent("plan", "--destory").expect(1))
        .contains("'--destory'", "--destroy", "loam agent plan --help");
  }

  @Test
  void aMissingOrMisspeltCommandListsTheCommands() {
    assertThat(new InJvm(providers, environment, "agent").expect(1)).contains("apply", "restore");
    assertThat(new InJvm(providers, environment, "agent", "paln").expect(1))
        .contains("'paln'", "apply", "restore");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://me:MARKER@db/loam",
        "--stat=postgresql://me:x'MARKER@db/loam",
        "postgresql://db/loam?password=MARKER"
      })
  void aStrayUrlIsNotShownWithItsPassword(String stray) {
    assertThat(onState("approvals", stray).expect(1))
        .contains("postgresql://(sensitive)")
        .doesNotContain("MARKER");
  }
}
