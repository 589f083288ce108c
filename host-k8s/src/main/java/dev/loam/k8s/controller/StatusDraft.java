package dev.loam.k8s.controller;

import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Numbers;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ChangeText;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An object's status as one pass leaves it. It is written only if it differs from the one that is
 * there.
 */
final class StatusDraft {
  private static final int LARGEST_FIELD = 128 << 10;
  private static final int LONGEST_MESSAGE = 8000;
  private static final int LONGEST_DIFF = 100;

  private final InstantSource clock;
  private final long generation;
  private final Map<String, Value> fields = new HashMap<>();
  private final Map<String, Value> conditions = new TreeMap<>();
  private Value written;

  StatusDraft(GenericKubernetesResource object, InstantSource clock) {
    this.clock = clock;
    generation = object.getMetadata().getGeneration();
    written = ManagedObject.section(object, "status");
    if (written.hasEntries()) {
      fields.putAll(written.entries());
    }
    fields.remove("pendingChange");
    JsonValues.elements(written.get("conditions"))
        .forEach(condition -> conditions.put(condition.get("type").asString(), condition));
  }

  static boolean isReady(Value status) {
    return holds(status, "Ready");
  }

  static boolean holds(Value status, String type) {
    return JsonValues.elements(status.get("conditions")).stream()
        .anyMatch(
            condition ->
                condition.get("type").equals(Value.of(type))
                    && condition.get("status").equals(Value.of("True")));
  }

  void ready(Reason reason) {
    condition("Ready", reason == Reason.AVAILABLE, reason, "");
  }

  /** Sets whether the pass worked, and returns whether that is news. */
  boolean synced(boolean synced, Enum<?> reason, String message) {
    if (!conditions.containsKey("Ready")) {
      ready(Reason.UNAVAILABLE);
    }
    return condition(
        "Synced",
        synced,
        reason,
        message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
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

  void observed(Schema schema, Value state) {
    fields.keySet().removeAll(List.of("atProvider", "exactNumbers", "omitted"));
    if (state.isPresent()) {
      Map<String, Value> shown = new TreeMap<>(Fields.toFields(schema, state).entries());
      List<String> omitted =
          shown.keySet().stream()
              .filter(name -> String.valueOf(shown.get(name)).length() > LARGEST_FIELD)
              .toList();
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

  void pending(Optional<Change> change, String token) {
    JsonObject pending = new JsonObject().put("token", token);
    change.ifPresent(
        planned ->
            pending
                .put("action", planned.action().verb())
                .put("diff", ChangeText.lines(planned).stream().limit(LONGEST_DIFF).toList()));
    fields.put("pendingChange", pending.build());
  }

  void write(Cluster cluster, ManagedObject managed) {
    fields.put("conditions", Value.tuple(List.copyOf(conditions.values())));
    fields.put("observedGeneration", Value.of(generation));
    // The API server drops nulls, so they are dropped here too, and an unchanged status compares
    // equal.
    Value status = JsonValues.withoutNulls(Value.object(fields));
    if (!status.equals(written)) {
      cluster.setStatus(managed.key, managed.object, status);
      written = status;
    }
  }
}
