package dev.loam.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Secret;
import dev.loam.api.Versions;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientPropertiesTest {
  private static Map<String, Object> of(UnaryOperator<ImmutableSettings.Builder> more) {
    return ClientProperties.of(
        more.apply(ImmutableSettings.builder().addBootstrapServers("a:1")).build(),
        new Versions(Optional.of("1.2.3"), "0.1.0", Optional.empty()));
  }

  @Test
  void aPasswordTurnsTlsOnUnlessItIsTurnedOff() {
    UnaryOperator<ImmutableSettings.Builder> login =
        settings -> settings.saslUsername("u").saslPassword(Secret.of("p"));
    assertThat(of(settings -> settings))
        .containsEntry("security.protocol", "PLAINTEXT")
        .containsEntry("client.id", "loam-kafka-1.2.3");
    assertThat(of(login)).containsEntry("security.protocol", "SASL_SSL");
    assertThat(of(settings -> login.apply(settings).tls(false)))
        .containsEntry("security.protocol", "SASL_PLAINTEXT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\" other=\"b", "back\\slash\\", "two\r\nlines; // é€"})
  void aPasswordStaysText(String password) {
    String jaas =
        (String)
            of(settings -> settings.saslUsername("u").saslPassword(Secret.of(password)))
                .get("sasl.jaas.config");
    assertThat(
            JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(jaas)))
                .configurationEntries()
                .get(0)
                .getOptions())
        .isEqualTo(Map.of("username", "u", "password", password));
  }
}
