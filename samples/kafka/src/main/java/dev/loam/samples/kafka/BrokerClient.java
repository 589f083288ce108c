package dev.loam.samples.kafka;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.DefaultHostResolver;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.admin.internals.AdminMetadataManager;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/**
 * Makes an admin client that talks to one broker only. The ordinary one picks a broker by itself
 * and stays with it, however far behind that is. Kafka has no public way to choose, so this is the
 * one place that uses its internals.
 */
final class BrokerClient {
  private BrokerClient() {}

  /** Fails if an address is malformed, or if no host can be resolved. */
  static void check(Map<String, Object> properties) {
    ClientUtils.parseAndValidateAddresses(new AdminClientConfig(properties));
  }

  static Admin open(String address, Map<String, Object> properties) {
    AdminClientConfig config = new AdminClientConfig(properties);
    LogContext log = new LogContext();
    Node broker = new Node(0, Utils.getHost(address), Utils.getPort(address));
    // A broker passes on what is meant for the controller.
    var alone =
        new org.apache.kafka.common.Cluster(
            "", List.of(broker), List.of(), Set.of(), Set.of(), broker);
    AdminMetadataManager metadata =
        new AdminMetadataManager(
            log,
            config.getLong(AdminClientConfig.RETRY_BACKOFF_MS_CONFIG),
            config.getLong(AdminClientConfig.METADATA_MAX_AGE_CONFIG),
            false) {
          @Override
          public void update(org.apache.kafka.common.Cluster whole, long now) {
            super.update(alone, now);
          }
        };
    metadata.update(alone, Time.SYSTEM.milliseconds());
    KafkaClient network =
        ClientUtils.createNetworkClient(
            config,
            config.getString(AdminClientConfig.CLIENT_ID_CONFIG),
            new Metrics(),
            "admin-client",
            log,
            new ApiVersions(),
            Time.SYSTEM,
            1,
            config.getInt(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG),
            metadata.updater(),
            new DefaultHostResolver());
    try {
      Method create =
          KafkaAdminClient.class.getDeclaredMethod(
              "createInternal",
              AdminClientConfig.class,
              AdminMetadataManager.class,
              KafkaClient.class,
              Time.class);
      create.setAccessible(true);
      return (Admin) create.invoke(null, config, metadata, network, Time.SYSTEM);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This release of kafka-clients makes its admin client differently", e);
    }
  }
}
