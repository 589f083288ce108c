package dev.loam.samples.kafka;

import dev.loam.api.Versions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;

/** Turns the provider's settings into those of Kafka's client. */
final class ClientProperties {
  private ClientProperties() {}

  static Map<String, Object> of(Settings settings, Versions versions) {
    int timeout = (int) settings.timeout().toMillis();
    boolean sasl = settings.saslUsername().isPresent();
    boolean tls =
        settings
            .tls()
            .orElse(
                sasl || settings.caCertificate().isPresent() || settings.clientKey().isPresent());
    Map<String, Object> properties = new HashMap<>();
    properties.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, settings.bootstrapServers());
    properties.put(
        AdminClientConfig.CLIENT_ID_CONFIG, "loam-kafka-" + versions.provider().orElse("dev"));
    properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, timeout);
    properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, timeout);
    // Cluster repeats requests itself, because it has to know whether it has.
    properties.put(AdminClientConfig.RETRIES_CONFIG, 0);
    // Starting over from the bootstrap servers would make the client forget a refused login.
    properties.put(AdminClientConfig.METADATA_RECOVERY_STRATEGY_CONFIG, "none");
    properties.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, List.of());
    properties.put(
        AdminClientConfig.SECURITY_PROTOCOL_CONFIG,
        (sasl ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT"));
    settings
        .caCertificate()
        .ifPresent(
            pem -> {
              properties.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
              properties.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, pem);
            });
    settings
        .clientKey()
        .ifPresent(
            pem -> {
              properties.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
              properties.put(
                  SslConfigs.SSL_KEYSTORE_KEY_CONFIG,
                  ClientKey.pkcs8(pem.reveal(), settings.clientCertificate().orElseThrow()));
              properties.put(
                  SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG,
                  settings.clientCertificate().orElseThrow());
            });
    if (sasl) {
      properties.put(SaslConfigs.SASL_MECHANISM, settings.saslMechanism().saslName());
      properties.put(
          SaslConfigs.SASL_JAAS_CONFIG,
          "org.apache.kafka.common.security.%s required username=%s password=%s;"
              .formatted(
                  settings.saslMechanism() == Mechanism.PLAIN
                      ? "plain.PlainLoginModule"
                      : "scram.ScramLoginModule",
                  quoted(settings.saslUsername().orElseThrow()),
                  quoted(settings.saslPassword().orElseThrow().reveal())));
    }
    return properties;
  }

  /**
   * Kafka reads this with a {@link java.io.StreamTokenizer}, which ends a string at a line's end
   * too.
   */
  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }
}
