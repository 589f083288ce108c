package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;

/**
 * A real KRaft broker on loopback, in its own process. One port is open to all, and the other wants
 * TLS and a SCRAM password.
 */
final class Broker implements AutoCloseable {
  final String open;
  final String secured = "127.0.0.1:" + Io.freePort();
  final String certificate;
  final Admin admin;
  private final Run process;

  /** Starts a new, empty cluster. */
  Broker(int port) {
    open = "127.0.0.1:" + port;
    Path home = Io.directory(Built.SCRATCH.resolve("kafka-" + UUID.randomUUID()));
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    List<Object> keytool =
        List.of(bin.resolve("keytool"), "-keystore", "broker.p12", "-storepass", "changeit");
    new Run(
            home,
            Map.of(),
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=broker",
            "-ext",
            "san=ip:127.0.0.1")
        .expect(0);
    certificate = new Run(home, Map.of(), keytool, "-exportcert", "-rfc").expect(0).out();
    Io.write(
        home.resolve("server.properties"),
        """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        listeners=PLAINTEXT://%1$s,SASL_SSL://%2$s,CONTROLLER://%3$s
        advertised.listeners=PLAINTEXT://%1$s,SASL_SSL://%2$s
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%3$s
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        super.users=User:ANONYMOUS
        sasl.enabled.mechanisms=SCRAM-SHA-512
        listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        ssl.keystore.type=PKCS12
        ssl.keystore.location=broker.p12
        ssl.keystore.password=changeit
        log.cleaner.dedupe.buffer.size=2097152
        """
            .formatted(open, secured, "127.0.0.1:" + Io.freePort()));
    List<Object> java =
        List.of(
            bin.resolve("java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"));
    new Run(
            home,
            Map.of(),
            java,
            "kafka.tools.StorageTool",
            "format",
            "--cluster-id=" + Uuid.randomUuid(),
            "--config=server.properties")
        .expect(0);
    process = new Run(home, Map.of(), java, "kafka.Kafka", "server.properties");
    admin = Admin.create(Map.of("bootstrap.servers", open));
    try {
      Waits.until(() -> assertThat(topics()).as(process::all).isEmpty());
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  Map<String, Object> settings() {
    return Map.of("bootstrap_servers", List.of(open));
  }

  Set<String> topics() {
    return Io.io(() -> admin.listTopics().names().get());
  }

  TopicDescription describe(String topic) {
    return Io.io(() -> admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
  }

  /** Returns the settings that are set on a topic itself. */
  Map<String, String> config(String topic) {
    return Io.io(() -> admin.describeConfigs(List.of(resource(topic))).all().get())
        .get(resource(topic))
        .entries()
        .stream()
        .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  void create(String topic, int partitions, Map<String, String> config) {
    Io.io(
        () ->
            admin
                .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                .all()
                .get());
    Waits.until(() -> assertThat(topics()).contains(topic));
  }

  void set(String topic, String key, String value) {
    Io.io(
        () ->
            admin
                .incrementalAlterConfigs(
                    Map.of(
                        resource(topic),
                        List.of(
                            new AlterConfigOp(
                                new ConfigEntry(key, value), AlterConfigOp.OpType.SET))))
                .all()
                .get());
    Waits.until(() -> assertThat(config(topic)).containsEntry(key, value));
  }

  void grow(String topic, int partitions) {
    Io.io(
        () ->
            admin
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all()
                .get());
    Waits.until(() -> assertThat(describe(topic).partitions()).hasSize(partitions));
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    process.close();
  }
}
