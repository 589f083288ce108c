package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Secret;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.NoOpResource;
import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetSecretsTest extends AgentFixture {
  record Settings(
      @IdentifiesTarget Optional<URI> url,
      @IdentifiesTarget Optional<String> address,
      Secret<String> token) {}

  record Spec(String name) {}

  static final class Things extends NoOpResource<Spec> {}

  private void configure(String setting, String value, String more) {
    write(
        "provider: {fake: {%s: '%s', token: t0ken}}\nresource: {fake_thing: {a: {name: a}%s}}"
            .formatted(setting, value, more));
  }

  @ParameterizedTest
  @CsvSource({
    "url, https://me:t0ken@old/api, t0ken",
    "url, https://me:undeclared@old/api, undeclared",
    "url, https://undeclared@old/api, undeclared",
    "url, https://old/api?key=t0ken, t0ken",
    "address, jdbc:mysql://me:und@clared@old/db, clared",
    "address, old;password=t0ken, t0ken"
  })
  void aHoldShowsNoCredentialOfTheEarlierAddress(String setting, String value, String secret) {
    providers =
        InJvm.of(
            new AdHoc(
                "fake",
                registry ->
                    registry
                        .connect(Settings.class, settings -> settings)
                        .resource("thing", Things.class, settings -> new Things())));
    configure(setting, value, "");
    apply();
    configure(setting, "https://new/api", ", b: {name: b}");

    assertThat(agent("apply").expect(1) + onState("status").awaitEnd())
        .contains("another system: ", "fake_thing.b: create", "old", "https://new/api")
        .doesNotContain(secret);
  }
}
