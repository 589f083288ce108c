package dev.loam.k8s.object;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Durations;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Spec;
import dev.loam.reconciler.record.Policy;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A managed resource's object as it was read, with what its spec and annotations ask for. */
public final class ManagedObject {
  public static final String FINALIZER = "loam.dev/managed";

  /** An argument that comes from another object. */
  public record Reference(String to, String group, String kind, String name, String field) {
    public Optional<Kind> kindAmong(List<Kind> kinds) {
      return kinds.stream()
          .filter(
              known ->
                  known.isResource() && known.group().equals(group) && known.name().equals(kind))
          .findFirst();
    }

    public boolean isToSecret() {
      return group.equals("v1") && kind.equals("Secret");
    }
  }

  public final ObjectKey key;
  public final GenericKubernetesResource object;
  public final Value spec;
  private final List<Diagnostic> unreadable = new ArrayList<>();

  /** A field past Loam's limits is left out, so that the object can still say so, or be deleted. */
  public ManagedObject(Kind kind, GenericKubernetesResource object) {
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

  public void checkAnnotations() {
    Annotations.check(object.getMetadata().getAnnotations().keySet());
    pollInterval();
  }

  public void checkSpec() {
    if (!unreadable.isEmpty()) {
      throw Failure.of(unreadable);
    }
    if (JsonValues.elements(spec.get("managementPolicies")).contains(Value.of("LateInitialize"))) {
      throw Failure.of(
          "Invalid managementPolicies",
          "Take LateInitialize out, since Loam never writes to a spec. The provider's own values"
              + " are in status.atProvider, and spec.initProvider takes arguments that are not to"
              + " be enforced.");
    }
    if (!may("Observe")) {
      throw Failure.of("Invalid managementPolicies", "They must include Observe or *.");
    }
  }

  public static Value section(GenericKubernetesResource object, String name) {
    return Value.fromJava(object.getAdditionalProperties().get(name));
  }

  public static String text(Value value, String fallback) {
    return value.isPresent() ? value.asString() : fallback;
  }

  public Optional<String> annotation(String name) {
    return Optional.ofNullable(object.getMetadata().getAnnotations().get(name))
        .filter(value -> !value.isEmpty());
  }

  /**
   * Returns what {@link Annotations#HAS_STATE} says, which a copy of the object under another name
   * does not match.
   */
  public String stateMark() {
    return key.namespace() + "/" + key.name();
  }

  public boolean hadState() {
    return annotation(Annotations.HAS_STATE).equals(Optional.of(stateMark()));
  }

  public boolean isPaused() {
    return annotation(Annotations.PAUSED).filter("true"::equalsIgnoreCase).isPresent()
        || spec.get("managementPolicies").equals(Value.tuple(List.of()));
  }

  public boolean may(String action) {
    return Spec.allows(spec, action);
  }

  public boolean onlyObserves() {
    return !may("Create") && !may("Update") && !may("Delete");
  }

  /** One that may neither create nor update need not say what its arguments are. */
  public boolean hasArguments() {
    return may("Create") || may("Update");
  }

  public boolean needsApproval() {
    return spec.get("approvalPolicy").equals(Value.of("Manual"));
  }

  public boolean adoptsIfExists() {
    return spec.get("adoptionPolicy").equals(Value.of("IfExists"));
  }

  /** Returns whether a pass has reported on this generation of the spec. */
  public boolean isObserved() {
    return object.getAdditionalProperties().get("status") instanceof Map<?, ?> status
        && status.get("observedGeneration") instanceof Number observed
        && observed.longValue() == object.getMetadata().getGeneration();
  }

  /**
   * Returns all that a user has asked of an object. The controller's own writes do not change that.
   */
  public static Object wish(GenericKubernetesResource object) {
    ObjectMeta metadata = object.getMetadata();
    Map<String, String> annotations = new HashMap<>(metadata.getAnnotations());
    annotations.remove(Annotations.HAS_STATE);
    return List.of(
        metadata.getUid(),
        metadata.getGeneration(),
        object.isMarkedForDeletion(),
        metadata.getLabels(),
        annotations);
  }

  public static boolean isProtected(GenericKubernetesResource object) {
    return object.getAdditionalProperties().get("spec") instanceof Map<?, ?> spec
        && Boolean.TRUE.equals(spec.get("preventDestroy"));
  }

  /** Returns whether deleting the object deletes its external object. */
  public boolean deletesExternalObject() {
    return may("Delete") && annotation(Annotations.KEPT_FOR).isEmpty();
  }

  public String replacementPolicy() {
    return text(spec.get("replacementPolicy"), "Never");
  }

  /** Returns its policy, given what its provider config says of drift. */
  public Policy policy(boolean replaceOnDriftByDefault) {
    Value replaceOnDrift = spec.get("replaceOnDrift");
    return new Policy(
        Set.of(),
        isProtected(object),
        replaceOnDrift.isPresent() ? replaceOnDrift.asBoolean() : replaceOnDriftByDefault,
        replacementPolicy().equals("CreateFirst"),
        Policy.OnRemove.DESTROY,
        Set.of(),
        "");
  }

  public Optional<Duration> pollInterval() {
    try {
      return annotation(Annotations.POLL_INTERVAL)
          .map(Durations::parse)
          .map(
              interval ->
                  Collections.min(
                      List.of(
                          Duration.ofDays(365),
                          Collections.max(List.of(interval, Duration.ofSeconds(1))))));
    } catch (IllegalArgumentException e) {
      throw Failure.of("Invalid annotation", Annotations.POLL_INTERVAL + " " + e.getMessage());
    }
  }

  public ObjectKey providerConfig() {
    Value reference = spec.get("providerConfigRef");
    Kind kind = key.kind().config(text(reference.get("kind"), Kind.CLUSTER_CONFIG));
    return new ObjectKey(
        kind, kind.isNamespaced() ? key.namespace() : "", text(reference.get("name"), "default"));
  }

  public List<Reference> references() {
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

  public Optional<String> connectionSecret() {
    return Optional.of(spec.get("writeConnectionSecretToRef").get("name"))
        .filter(Value::isPresent)
        .map(Value::asString);
  }

  /** Returns the name under which it hears that its connection Secret has gone. */
  public static String connection(String secret) {
    return "connection " + secret;
  }

  /** Returns the name under which the objects are indexed that have an external name to adopt. */
  public static String adopters(ObjectKey any) {
    return "adopters " + any.kind() + "/" + any.namespace();
  }

  /** An object that has had state may still be given an external name, and adopt that next. */
  private boolean mayYetAdopt() {
    return annotation(Annotations.EXTERNAL_NAME).isPresent()
        && !onlyObserves()
        && !object.isMarkedForDeletion()
        && !(hadState() && isObserved() && StatusDraft.holds(section(object, "status"), "Synced"));
  }

  /** Returns the name of each thing whose change this object must hear of. */
  public List<String> uses() {
    List<String> used = new ArrayList<>(secretsIn(spec, key.namespace()));
    used.add(providerConfig().toString());
    if (mayYetAdopt()) {
      used.add(adopters(key));
    }
    connectionSecret()
        .ifPresent(name -> used.add(connection(ObjectKey.secret(key.namespace(), name))));
    annotation(Annotations.TERRAFORM_STATE)
        .ifPresent(name -> used.add(ObjectKey.secret(key.namespace(), name)));
    references()
        .forEach(
            reference ->
                used.add(
                    reference.isToSecret()
                        ? ObjectKey.secret(key.namespace(), reference.name())
                        : reference.kind()
                            + "."
                            + reference.group()
                            + "/"
                            + key.namespace()
                            + "/"
                            + reference.name()));
    return used;
  }

  public static List<String> secretsIn(Value fields, String namespace) {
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
