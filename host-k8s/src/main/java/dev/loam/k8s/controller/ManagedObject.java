package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Durations;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Spec;
import dev.loam.reconciler.Policy;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A managed resource's object as it was read, with what its spec and annotations ask for. */
final class ManagedObject {
  static final String FINALIZER = "loam.dev/managed";
  static final String EXTERNAL_NAME = "loam.dev/external-name";
  static final String APPROVE = "loam.dev/approve";
  static final String UNTAINT = "loam.dev/untaint";

  /** Says that there is state. It is not in the status, which a restore drops. */
  static final String HAS_STATE = "loam.dev/has-state";

  private static final String PAUSED = "loam.dev/paused";
  private static final String POLL_INTERVAL = "loam.dev/poll-interval";

  /** An argument that comes from another object. */
  record Reference(String to, String group, String kind, String name, String field) {}

  final ObjectKey key;
  final GenericKubernetesResource object;
  final Value spec;
  private final List<Diagnostic> unreadable = new ArrayList<>();

  /** A field past Loam's limits is left out, so that the object can still say so, or be deleted. */
  ManagedObject(Kind kind, GenericKubernetesResource object) {
    this.key = ObjectKey.of(kind, object);
    this.object = object;
    Map<String, Value> fields = new HashMap<>();
    if (object.getAdditionalProperties().get("spec") instanceof Map<?, ?> given) {
      given.forEach(
          (name, field) -> {
            try {
              fields.put(String.valueOf(name), Value.fromJava(field));
            } catch (IllegalArgumentException e) {
              unreadable.add(
                  Diagnostic.of("Cannot read spec." + name, String.valueOf(e.getMessage())));
            }
          });
    }
    spec = Value.object(fields);
  }

  /**
   * A misspelt one would leave an object running that was to pause, or create what was to be
   * adopted.
   */
  void checkAnnotations() {
    List<String> known = List.of(EXTERNAL_NAME, APPROVE, UNTAINT, HAS_STATE, PAUSED, POLL_INTERVAL);
    for (String name : object.getMetadata().getAnnotations().keySet()) {
      if (name.startsWith("loam.dev/") && !known.contains(name)) {
        throw Failure.of(
            "Invalid annotation", "There is no " + name + "." + Suggestion.among(known, name));
      }
    }
    pollInterval();
  }

  void checkReadable() {
    if (!unreadable.isEmpty()) {
      throw Failure.of(unreadable);
    }
  }

  static Value section(GenericKubernetesResource object, String name) {
    return Value.fromJava(object.getAdditionalProperties().get(name));
  }

  static String text(Value value, String fallback) {
    return value.isPresent() ? value.asString() : fallback;
  }

  Optional<String> annotation(String name) {
    return Optional.ofNullable(object.getMetadata().getAnnotations().get(name))
        .filter(value -> !value.isEmpty());
  }

  /**
   * Returns what {@link #HAS_STATE} says, which a copy of the object under another name does not
   * match.
   */
  String stateMark() {
    return key.namespace() + "/" + key.name();
  }

  boolean hadState() {
    return annotation(HAS_STATE).equals(Optional.of(stateMark()));
  }

  boolean isPaused() {
    return annotation(PAUSED).filter("true"::equalsIgnoreCase).isPresent()
        || spec.get("managementPolicies").equals(Value.tuple(List.of()));
  }

  boolean may(String action) {
    return Spec.allows(spec, action);
  }

  boolean onlyObserves() {
    return !may("Create") && !may("Update") && !may("Delete");
  }

  String replacementPolicy() {
    return text(spec.get("replacementPolicy"), "Never");
  }

  /** Returns its policy, given what its provider config says of drift. */
  Policy policy(boolean replaceOnDriftByDefault) {
    Value replaceOnDrift = spec.get("replaceOnDrift");
    return new Policy(
        Set.of(),
        spec.get("preventDestroy").equals(Value.of(true)),
        replaceOnDrift.isPresent() ? replaceOnDrift.asBoolean() : replaceOnDriftByDefault,
        Policy.OnRemove.DESTROY,
        Set.of(),
        "");
  }

  Optional<Duration> pollInterval() {
    try {
      return annotation(POLL_INTERVAL)
          .map(Durations::parse)
          .map(
              interval ->
                  Collections.min(
                      List.of(
                          Duration.ofDays(365),
                          Collections.max(List.of(interval, Duration.ofSeconds(1))))));
    } catch (IllegalArgumentException e) {
      throw Failure.of("Invalid annotation", POLL_INTERVAL + " " + e.getMessage());
    }
  }

  ObjectKey providerConfig() {
    Value reference = spec.get("providerConfigRef");
    Kind kind = key.kind().config(text(reference.get("kind"), Kind.CLUSTER_CONFIG));
    return new ObjectKey(
        kind, kind.isNamespaced() ? key.namespace() : "", text(reference.get("name"), "default"));
  }

  List<Reference> references() {
    return JsonValues.elements(spec.get("references")).stream()
        .map(
            reference -> {
              Value from = reference.get("from");
              return new Reference(
                  reference.get("to").asString(),
                  text(from.get("apiVersion"), key.kind().group()).split("/", 2)[0],
                  from.get("kind").asString(),
                  from.get("name").asString(),
                  from.get("field").asString());
            })
        .toList();
  }

  /** Returns the name under which it hears that its connection Secret has gone. */
  static String connection(String secret) {
    return "connection " + secret;
  }

  /** Returns the name under which the objects are indexed that have an external name to adopt. */
  static String adopters(ObjectKey any) {
    return "adopters " + any.kind() + "/" + any.namespace();
  }

  /** An object that has had state may still be given an external name, and adopt that next. */
  private boolean mayYetAdopt() {
    Value status = section(object, "status");
    boolean settled =
        hadState()
            && StatusDraft.holds(status, "Synced")
            && status
                .get("observedGeneration")
                .equals(Value.of(object.getMetadata().getGeneration()));
    return annotation(EXTERNAL_NAME).isPresent()
        && !settled
        && !onlyObserves()
        && !object.isMarkedForDeletion();
  }

  /** Returns the name of each thing whose change this object must hear of. */
  List<String> uses() {
    List<String> used = new ArrayList<>(secretsIn(spec, key.namespace()));
    used.add(providerConfig().toString());
    if (mayYetAdopt()) {
      used.add(adopters(key));
    }
    used.add(
        connection(
            ObjectKey.secret(
                key.namespace(), text(spec.get("writeConnectionSecretToRef").get("name"), ""))));
    references()
        .forEach(
            reference ->
                used.add(
                    reference.kind()
                        + "."
                        + reference.group()
                        + "/"
                        + key.namespace()
                        + "/"
                        + reference.name()));
    return used;
  }

  static List<String> secretsIn(Value fields, String namespace) {
    if (!fields.hasEntries()) {
      return JsonValues.elements(fields).stream()
          .flatMap(element -> secretsIn(element, namespace).stream())
          .toList();
    }
    List<String> found = new ArrayList<>();
    fields
        .entries()
        .forEach(
            (name, value) -> {
              if (name.endsWith("SecretRef")
                  && value.hasEntries()
                  && value.get("name").kind() == Type.Kind.STRING) {
                found.add(
                    ObjectKey.secret(
                        namespace.isEmpty() && value.get("namespace").kind() == Type.Kind.STRING
                            ? value.get("namespace").asString()
                            : namespace,
                        value.get("name").asString()));
              } else {
                found.addAll(secretsIn(value, namespace));
              }
            });
    return found;
  }
}
