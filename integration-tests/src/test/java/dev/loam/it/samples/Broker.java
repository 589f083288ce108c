package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/**
 * A real KRaft cluster on loopback, with a process for each broker. One port is open to all, one
 * wants TLS and a SCRAM password, and one a certificate. The first broker is also the controller.
 */
final class Broker implements AutoCloseable {
  private static final Path BIN = Path.of(System.getProperty("java.home"), "bin");

  /** The first broker's addresses. */
  final String open;

  final String secured = address();
  final String certified = address();

  final String certificate;

  /** Leads from the last broker to the controller, if there are several. */
  final Relay link;

  private @Nullable Admin admin;
  private final Path home = Io.directory(Built.SCRATCH.resolve("kafka-" + UUID.randomUUID()));
  private final List<String> servers = new ArrayList<>();
  private final List<Run> processes = new ArrayList<>();

  /** Starts a new, empty cluster of one broker. */
  Broker(int port) {
    this(port, 1, Duration.ofSeconds(9));
  }

  /** The controller drops a broker that it has not heard from for as long as {@code session}. */
  Broker(int port, int size, Duration session) {
    open = "127.0.0.1:" + port;
    List<Object> keytool =
        List.of(BIN.resolve("keytool"), "-keystore", "broker.p12", "-storepass", "changeit");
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
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=authority -keyout ca.key -out ca.crt");
    String controller = address();
    int relayed = Io.freePort();
    link = new Relay(relayed);
    Uuid id = Uuid.randomUuid();
    try {
      for (int node = 1; node <= size; node++) {
        boolean linked = node > 1 && node == size;
        servers.add(0, node == 1 ? open : linked ? addressBefore(servers) : address());
        String listeners =
            "PLAINTEXT://%s,SASL_SSL://%s,SSL://%s"
                .formatted(
                    servers.get(0),
                    node == 1 ? secured : address(),
                    node == 1 ? certified : address());
        String controllers = ",CONTROLLER://" + controller + ",RELAYED://127.0.0.1:";
        start(
            node,
            id,
            """
            process.roles=%s
            listeners=%s
            advertised.listeners=%s
            controller.listener.names=%s
            controller.quorum.voters=1@%s
            broker.session.timeout.ms=%d
            """
                .formatted(
                    node == 1 ? "broker,controller" : "broker",
                    listeners + (node == 1 ? controllers + relayed : ""),
                    listeners + (node == 1 ? controllers + link.port() : ""),
                    node == 1 ? "CONTROLLER,RELAYED" : linked ? "RELAYED" : "CONTROLLER",
                    linked ? "127.0.0.1:" + link.port() : controller,
                    session.toMillis()));
      }
      awaitBrokers(size);
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  private static String address() {
    return "127.0.0.1:" + Io.freePort();
  }

  /** The provider asks in the order of the addresses, and should meet the unlucky broker first. */
  private static String addressBefore(List<String> others) {
    String first = Collections.min(others);
    return Stream.generate(Broker::address)
        .limit(200)
        .filter(each -> each.compareTo(first) < 0)
        .findFirst()
        .orElseGet(Broker::address);
  }

  private void start(int node, Uuid cluster, String own) {
    Path file =
        Io.write(
            home.resolve(node + ".properties"),
            own
                + """
                node.id=%1$d
                log.dirs=data-%1$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL,CONTROLLER:PLAINTEXT,RELAYED:PLAINTEXT
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS;User:CN=client
                sasl.enabled.mechanisms=SCRAM-SHA-512
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
                listener.name.ssl.ssl.client.auth=required
                ssl.keystore.type=PKCS12
                ssl.keystore.location=broker.p12
                ssl.keystore.password=changeit
                ssl.truststore.type=PEM
                ssl.truststore.location=ca.crt
                log.cleaner.dedupe.buffer.size=2097152
                """
                    .formatted(node));
    List<Object> java =
        List.of(
            BIN.resolve("java"),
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
            "--cluster-id=" + cluster,
            "--config=" + file)
        .expect(0);
    processes.add(new Run(home, Map.of(), java, "kafka.Kafka", file));
  }

  private void awaitBrokers(int count) {
    Waits.until(
        () -> {
          try (Admin fresh = Admin.create(Map.of("bootstrap.servers", open))) {
            assertThat(fresh.describeCluster().nodes().get())
                .as(() -> processes.stream().map(Run::all).toList().toString())
                .hasSize(count);
          }
        });
  }

  /**
   * Leaves the last broker answering from what it knows now, once the controller has dropped it.
   */
  void cutOffLast() {
    link.cut();
    awaitBrokers(processes.size() - 1);
  }

  void signalLast(String name) {
    processes.get(processes.size() - 1).signal(name);
  }

  /** Returns every broker's open address, starting with the last broker's. */
  List<String> servers() {
    return List.copyOf(servers);
  }

  Map<String, Object> settings() {
    return Map.of("bootstrap_servers", servers());
  }

  /** Returns settings that log in with a new key, which this openssl command prints. */
  Map<String, Object> settingsWithKey(String command) {
    String key = openssl(command);
    Io.write(home.resolve("client.key"), key);
    return Map.of(
        "bootstrap_servers",
        List.of(certified),
        "ca_certificate",
        certificate,
        "client_key",
        key,
        "client_certificate",
        openssl("req -x509 -key client.key -subj /CN=client -CA ca.crt -CAkey ca.key"));
  }

  private String openssl(String arguments) {
    return new Run(home, Map.of(), Programs.require("openssl"), List.of(arguments.split(" ")))
        .expect(0)
        .out();
  }

  /**
   * Returns a client, made on first use so that it never meets a broker that was cut off before.
   */
  synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(Map.of("bootstrap.servers", open));
    }
    return admin;
  }

  Set<String> topics() {
    return Io.io(() -> admin().listTopics().names().get());
  }

  TopicDescription describe(String topic) {
    return Io.io(() -> admin().describeTopics(List.of(topic)).allTopicNames().get().get(topic));
  }

  /** Returns the settings that are set on a topic itself. */
  Map<String, String> config(String topic) {
    return Io.io(() -> admin().describeConfigs(List.of(resource(topic))).all().get())
        .get(resource(topic))
        .entries()
        .stream()
        .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  void create(String topic, int partitions, Map<String, String> config) {
    Io.io(
        () ->
            admin()
                .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                .all()
                .get());
    Waits.until(() -> assertThat(topics()).contains(topic));
  }

  void set(String topic, String key, String value) {
    Io.io(
        () ->
            admin()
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
            admin()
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
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    processes.forEach(Run::close);
    link.close();
  }
}
