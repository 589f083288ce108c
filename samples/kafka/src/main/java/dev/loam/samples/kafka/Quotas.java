package dev.loam.samples.kafka;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.AtLeastOneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Size;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.quota.ClientQuotaFilterComponent;
import org.immutables.value.Value.Immutable;

@Description("All the limits of one user, client id, pair of those, or IP address.")
final class Quotas
    implements Updatable<Quotas.QuotaSpec, None>,
        Importable<Quotas.Id, Quotas.QuotaSpec, None>,
        Findable<Quotas.QuotaSpec, None> {
  private static final String DEFAULT = "<default>";
  private static final String ALTER = "ALTER_CONFIGS on the cluster";

  @Immutable
  @AtLeastOneOf({"user", "clientId", "ip"})
  @AtMostOneOf({"user", "ip"})
  @AtMostOneOf({"clientId", "ip"})
  interface QuotaSpec {
    @Description("A user's name, or <default> for each that has no quota of its own.")
    @Replaces
    @Size(min = 1)
    Optional<String> user();

    @Description("A client id, or <default>.")
    @Replaces
    @Size(min = 1)
    Optional<String> clientId();

    @Description("An IP address, or <default>.")
    @Replaces
    @Size(min = 1)
    Optional<String> ip();

    @Description("Such as producer_byte_rate, consumer_byte_rate and request_percentage.")
    @Size(min = 1)
    Map<String, Double> limits();
  }

  record Id(Optional<String> user, Optional<String> clientId, Optional<String> ip) {}

  private final Cluster cluster;

  Quotas(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public None create(QuotaSpec spec, Context context) throws InterruptedException {
    if (find(spec, context).isPresent()) {
      throw Errors.exists("A quota for these clients");
    }
    cluster.change(ALTER, change(spec, Set.of(), spec.limits()));
    return None.NONE;
  }

  @Override
  public None update(QuotaSpec spec, State<QuotaSpec, None> prior, Context context)
      throws InterruptedException {
    cluster.change(ALTER, change(spec, prior.spec().limits().keySet(), spec.limits()));
    return None.NONE;
  }

  @Override
  public void delete(State<QuotaSpec, None> last, Context context) throws Exception {
    Set<String> keys = new HashSet<>(last.spec().limits().keySet());
    limits(last.spec()).ifPresent(now -> keys.addAll(now.keySet()));
    cluster.delete(ALTER, change(last.spec(), keys, Map.of()), this, last, context);
  }

  @Override
  public Optional<None> find(QuotaSpec spec, Context context) throws InterruptedException {
    return read(State.of(spec, None.NONE), context).map(State::status);
  }

  @Override
  public Optional<State<QuotaSpec, None>> read(State<QuotaSpec, None> last, Context context)
      throws InterruptedException {
    return limits(last.spec())
        .map(limits -> last.withSpec(ImmutableQuotaSpec.copyOf(last.spec()).withLimits(limits)));
  }

  @Override
  public Optional<State<QuotaSpec, None>> load(Id id, Context context) throws InterruptedException {
    return read(
        State.of(
            ImmutableQuotaSpec.builder()
                .user(id.user())
                .clientId(id.clientId())
                .ip(id.ip())
                .build(),
            None.NONE),
        context);
  }

  private Optional<Map<String, Double>> limits(QuotaSpec spec) throws InterruptedException {
    ClientQuotaEntity entity = entity(spec);
    List<ClientQuotaFilterComponent> exactly =
        entity.entries().entrySet().stream()
            .map(
                part ->
                    part.getValue() == null
                        ? ClientQuotaFilterComponent.ofDefaultEntity(part.getKey())
                        : ClientQuotaFilterComponent.ofEntity(part.getKey(), part.getValue()))
            .toList();
    return cluster.find(
        "DESCRIBE_CONFIGS on the cluster",
        admin ->
            admin
                .describeClientQuotas(ClientQuotaFilter.containsOnly(exactly))
                .entities()
                .thenApply(
                    all ->
                        Optional.ofNullable(all.get(entity)).filter(limits -> !limits.isEmpty())));
  }

  /** Kafka removes a limit that is set to null. */
  private static Function<Admin, KafkaFuture<?>> change(
      QuotaSpec spec, Set<String> before, Map<String, Double> after) {
    List<ClientQuotaAlteration.Op> changes =
        Stream.concat(before.stream(), after.keySet().stream())
            .distinct()
            .map(key -> new ClientQuotaAlteration.Op(key, after.get(key)))
            .toList();
    return admin ->
        admin.alterClientQuotas(List.of(new ClientQuotaAlteration(entity(spec), changes))).all();
  }

  private static ClientQuotaEntity entity(QuotaSpec spec) {
    Map<String, String> parts = new HashMap<>();
    Map.of(
            ClientQuotaEntity.USER,
            spec.user(),
            ClientQuotaEntity.CLIENT_ID,
            spec.clientId(),
            ClientQuotaEntity.IP,
            spec.ip())
        .forEach(
            (kind, given) ->
                given.ifPresent(name -> parts.put(kind, name.equals(DEFAULT) ? null : name)));
    return new ClientQuotaEntity(parts);
  }
}
