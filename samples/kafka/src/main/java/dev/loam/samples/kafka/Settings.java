package dev.loam.samples.kafka;

import dev.loam.api.ProviderException;
import dev.loam.api.Secret;
import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.Description;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Size;
import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Validator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;
import org.immutables.value.Value.Immutable;

/** How to reach a cluster, and who to be there. */
@Immutable
@AllOrNoneOf({"saslUsername", "saslPassword"})
@AllOrNoneOf({"clientCertificate", "clientKey"})
@ValidatedBy(Settings.Consistent.class)
interface Settings {
  @Description("Some of the brokers, each as host:port.")
  @FromEnvironment("KAFKA_BOOTSTRAP_SERVERS")
  @IdentifiesTarget
  @Size(min = 1)
  @Matches("[^\\s,]+:\\d{1,5}")
  List<String> bootstrapServers();

  @Description("Whether to use TLS. By default it is on if a password or a certificate is set.")
  Optional<Boolean> tls();

  @Description("The authority that signed the brokers' certificates, as PEM text.")
  Optional<String> caCertificate();

  @Description("A certificate to log in with, as PEM text.")
  Optional<String> clientCertificate();

  @Description("That certificate's key, RSA or ECDSA, as PEM text with no passphrase.")
  Optional<Secret<String>> clientKey();

  @Value.Default
  default Mechanism saslMechanism() {
    return Mechanism.SCRAM_SHA_512;
  }

  @FromEnvironment("KAFKA_SASL_USERNAME")
  Optional<String> saslUsername();

  @FromEnvironment("KAFKA_SASL_PASSWORD")
  Optional<Secret<String>> saslPassword();

  @Description("How long to wait for the cluster to answer one request.")
  @Value.Default
  default Duration timeout() {
    return Duration.ofSeconds(30);
  }

  /** Refuses settings that the client would ignore or could not use. */
  final class Consistent implements Validator<Settings> {
    @Override
    public void validate(Settings settings) {
      if (settings.tls().equals(Optional.of(false))
          && (settings.caCertificate().isPresent() || settings.clientKey().isPresent())) {
        throw new ProviderException("is false, so the certificates would not be used").at("tls");
      }
      if (settings.clientKey().isPresent() && settings.clientCertificate().isPresent()) {
        ClientKey.pkcs8(settings.clientKey().get().reveal(), settings.clientCertificate().get());
      }
      if (settings.timeout().toSeconds() < 1 || settings.timeout().toDays() > 0) {
        throw new ProviderException("must be at least 1s, and less than a day").at("timeout");
      }
    }
  }
}
