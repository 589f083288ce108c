package dev.loam.k8s.object;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.Sensitivity;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Numbers;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ChangeText;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An object's status as one pass leaves it. It is written only if it differs from the one that is
 * there.
 */
public final class StatusDraft {
  private static final int LARGEST_FIELD = 128 << 10;

  /** The spec and the status share what etcd takes in one request. */
  private static final int LARGEST_STATUS = 384 << 10;

  private static final int LONGEST_MESSAGE = 8000;
  private static final int LONGEST_DIFF = 100;

  private static final Executor SOON =
      CompletableFuture.delayedExecutor(
          1, TimeUnit.SECONDS, Executors.newCachedThreadPool(Daemons.named("loam-status")));

  private final InstantSource clock;
  private final long generation;
  private final Map<String, Value> fields = new HashMap<>();
  private final Map<String, Value> conditions = new TreeMap<>();

  /** The generation that the external object was last seen to match. */
  private final Value reached;

  private String advice = "";
  private Value written;
  private @Nullable Value interim;
  private Function<Value, Set<String>> secrets = state -> Set.of();

  public StatusDraft(GenericKubernetesResource object, InstantSource clock) {
    this.clock = clock;
    generation = object.getMetadata().getGeneration();
    written = ManagedObject.section(object, "status");
    if (written.hasEntries()) {
      fields.putAll(written.entries());
    }
    fields.remove("pendingChange");
    JsonValues.elements(written.get("conditions"))
        .forEach(condition -> conditions.put(condition.get("type").asString(), condition));
    reached =
        holds(written, "Ready")
            ? requireNonNull(conditions.get("Ready")).get("observedGeneration")
            : Value.of(0);
  }

  public static boolean isReady(Value status) {
    return holds(status, "Ready");
  }

  public static boolean holds(Value status, String type) {
    return JsonValues.elements(status.get("conditions")).stream()
        .anyMatch(
            condition ->
                condition.get("type").equals(Value.of(type))
                    && condition.get("status").equals(Value.of("True")));
  }

  public void ready(Reason reason) {
    condition("Ready", reason == Reason.AVAILABLE, reason, "");
  }

  /**
   * A create has begun. That is written only if it takes a while, which saves most objects a write.
   */
  public synchronized void creating(Cluster cluster, ManagedObject managed) {
    ready(Reason.CREATING);
    conditions.remove("Stalled");
    condition("Reconciling", true, Reason.CREATING, "");
    Value status = build();
    interim = status;
    SOON.execute(() -> writeInterim(cluster, managed, status));
  }

  private synchronized void writeInterim(Cluster cluster, ManagedObject managed, Value status) {
    try {
      if (status.equals(interim)) {
        write(cluster, managed, status);
      }
    } catch (KubernetesClientException e) {
      LoggerFactory.getLogger(StatusDraft.class)
          .debug(
              "{}: the status is written after the create: {}", managed.key, Cluster.describe(e));
    }
  }

  /**
   * Sets how the pass ended, and returns whether that is news.
   *
   * @param stalled whether going on takes a person, and not just time
   */
  public boolean ended(Phase phase, boolean stalled, Enum<?> reason, String whole) {
    String message = whole.substring(0, Math.min(whole.length(), LONGEST_MESSAGE));
    if (!conditions.containsKey("Ready")) {
      ready(Reason.UNAVAILABLE);
    }
    boolean current =
        phase == Phase.OK || (phase == Phase.PAUSED && reached.equals(Value.of(generation)));
    // kubectl wait passes over a condition that is about an earlier generation.
    conditions.computeIfPresent(
        "Ready",
        (type, ready) ->
            phase != Phase.OK && ready.get("status").equals(Value.of("True"))
                ? ready.with("observedGeneration", reached)
                : ready);
    // As kstatus has it, these two are there only while they are true.
    conditions.remove(stalled ? "Reconciling" : "Stalled");
    if (current) {
      conditions.remove("Reconciling");
    } else {
      condition(stalled ? "Stalled" : "Reconciling", true, reason, message);
    }
    return condition("Synced", phase == Phase.OK, reason, message);
  }

  public Optional<String> connectionSecret() {
    return Optional.ofNullable(fields.get("connectionSecret")).map(Value::asString);
  }

  public void connectionSecret(Optional<String> name) {
    fields.compute("connectionSecret", (field, last) -> name.map(Value::of).orElse(null));
  }

  /** Keeps the fields that have any of an object's secrets in them out of atProvider. */
  public void hiding(Function<Value, Set<String>> secretsOfState) {
    secrets = secretsOfState;
  }

  private boolean condition(String type, boolean holds, Enum<?> reason, String message) {
    Value before = conditions.getOrDefault(type, Value.nullOf(Type.DYNAMIC));
    Value status = Value.of(holds ? "True" : "False");
    Object since =
        before.get("status").equals(status)
            ? before.get("lastTransitionTime")
            : clock.instant().truncatedTo(ChronoUnit.SECONDS);
    Value after =
        new JsonObject()
            .put("type", type)
            .put("status", status)
            .put("reason", Reason.label(reason))
            .put("message", message.isEmpty() ? null : message)
            .put("lastTransitionTime", since)
            .put("observedGeneration", generation)
            .build();
    conditions.put(type, after);
    return !after.get("reason").equals(before.get("reason"))
        || !after.get("message").equals(before.get("message"));
  }

  public void observed(Schema schema, Value state) {
    fields.keySet().removeAll(List.of("atProvider", "exactNumbers", "omitted"));
    if (state.isPresent()) {
      Map<String, Value> shown = new TreeMap<>(Fields.toFields(schema, state).entries());
      Set<String> hidden = secrets.apply(state);
      List<String> omitted = new ArrayList<>();
      int room = LARGEST_STATUS;
      for (Map.Entry<String, Value> field : shown.entrySet()) {
        int size = field.getValue().toString().length();
        if (size > Math.min(room, LARGEST_FIELD)
            || (!hidden.isEmpty()
                && Sensitivity.texts(field.getValue()).stream()
                    .anyMatch(text -> hidden.stream().anyMatch(text::contains)))) {
          omitted.add(field.getKey());
        } else {
          room -= size;
        }
      }
      omitted.forEach(shown::remove);
      Map<String, String> exact = new TreeMap<>();
      fields.put("atProvider", Numbers.setAside(Value.object(shown), exact));
      fields.putAll(
          new JsonObject()
              .put("exactNumbers", exact.isEmpty() ? null : exact)
              .put("omitted", omitted.isEmpty() ? null : omitted)
              .build()
              .entries());
    }
  }

  /** Adds a sentence to the message of the hold with which the pass is about to end. */
  public void advise(String sentence) {
    advice = sentence;
  }

  public String advice() {
    return advice;
  }

  public void pending(Optional<Change> change, String token) {
    JsonObject pending = new JsonObject().put("token", token);
    change.ifPresent(
        planned ->
            pending
                .put("action", planned.action().verb())
                .put("diff", ChangeText.lines(planned).stream().limit(LONGEST_DIFF).toList()));
    fields.put("pendingChange", pending.build());
  }

  public synchronized void write(Cluster cluster, ManagedObject managed) {
    interim = null;
    write(cluster, managed, build());
  }

  /** A pass that ends in any way must not be followed by its own word that it is still creating. */
  public synchronized void close() {
    interim = null;
  }

  private Value build() {
    fields.put("conditions", Value.tuple(List.copyOf(conditions.values())));
    fields.put("observedGeneration", Value.of(generation));
    // The API server drops nulls, so they are dropped here too, and an unchanged status compares
    // equal.
    return JsonValues.withoutNulls(Value.object(fields));
  }

  private void write(Cluster cluster, ManagedObject managed, Value status) {
    if (!status.equals(written)) {
      cluster.setStatus(managed.key, managed.object, status);
      written = status;
    }
  }
}
