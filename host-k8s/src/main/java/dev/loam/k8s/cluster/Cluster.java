package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.kind.Kind;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's calls to the API server, apart from those for Secrets. */
public class Cluster {
  public static final int FORBIDDEN = 403;
  public static final int NOT_FOUND = 404;
  public static final int CONFLICT = 409;

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
  private static final int LONGEST_EVENT = 1000;

  public final KubernetesClient client;

  /**
   * The version of each object that the server last answered with, until the cache is seen to have
   * it.
   */
  private final Map<ObjectKey, String> answered = new ConcurrentHashMap<>();

  public Cluster(KubernetesClient client) {
    this.client = client;
  }

  /** Returns what went wrong, without the request, which may hold a Secret's data. */
  public static String describe(KubernetesClientException e) {
    if (e.getStatus() != null && e.getStatus().getMessage() != null) {
      return e.getStatus().getMessage();
    }
    if (Credentials.wereRefused(e)) {
      return "Unauthorized";
    }
    Throwable cause =
        Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .limit(5)
            .reduce((outer, inner) -> inner)
            .orElse(e);
    return cause instanceof Failure
        ? String.valueOf(cause.getMessage())
        : "the API server cannot be reached (" + cause.getClass().getSimpleName() + ")";
  }

  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /** A name from a spec goes into a URL, where it must stay one segment. */
  public static String checkedName(String name) {
    if (!isName(name)) {
      throw Failure.of(
          "Invalid name", "\"" + name + "\" cannot be the name of a Kubernetes object.");
    }
    return name;
  }

  public MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      objects(Kind kind) {
    return client.genericKubernetesResources(
        new ResourceDefinitionContext.Builder()
            .withGroup(kind.group())
            .withVersion(Kind.VERSION)
            .withKind(kind.name())
            .withPlural(kind.plural())
            .withNamespaced(kind.isNamespaced())
            .build());
  }

  private Resource<GenericKubernetesResource> object(ObjectKey key) {
    return key.kind().isNamespaced()
        ? objects(key.kind()).inNamespace(key.namespace()).withName(checkedName(key.name()))
        : objects(key.kind()).withName(checkedName(key.name()));
  }

  /** Reads an object from the server. */
  public Optional<GenericKubernetesResource> get(ObjectKey key) {
    Optional<GenericKubernetesResource> object = Optional.ofNullable(object(key).get());
    answered.compute(key, (same, earlier) -> object.isEmpty() ? null : version(object));
    return object;
  }

  /**
   * Returns an object from the cache, or from the server if the cache may not have this
   * controller's last write.
   */
  public Optional<GenericKubernetesResource> get(
      ObjectKey key, Optional<GenericKubernetesResource> cached) {
    answered.remove(key, version(cached));
    return answered.containsKey(key) ? get(key) : cached;
  }

  /** Drops what is known of an object that the cache has seen go. */
  public void forget(ObjectKey key) {
    answered.remove(key);
  }

  public static String version(Optional<? extends HasMetadata> object) {
    return object.map(present -> present.getMetadata().getResourceVersion()).orElse("");
  }

  /** Adds or removes a finalizer, unless the object has changed since it was read. */
  public GenericKubernetesResource setFinalizer(
      ObjectKey key, GenericKubernetesResource object, String finalizer, boolean present) {
    return object.hasFinalizer(finalizer) == present
        ? object
        : patchMetadata(key, object, finalizerPatch(object, finalizer, present));
  }

  public static JsonObject finalizerPatch(HasMetadata object, String finalizer, boolean present) {
    return new JsonObject()
        .put(
            "finalizers",
            Stream.concat(
                    object.getFinalizers().stream().filter(other -> !other.equals(finalizer)),
                    present ? Stream.of(finalizer) : Stream.empty())
                .toList())
        .put("resourceVersion", object.getMetadata().getResourceVersion());
  }

  public GenericKubernetesResource patchMetadata(
      ObjectKey key, GenericKubernetesResource object, JsonObject metadata) {
    String patch =
        new JsonObject()
            .put("metadata", metadata.put("uid", object.getMetadata().getUid()))
            .toString();
    GenericKubernetesResource patched = new GenericKubernetesResource();
    patched.setApiVersion(object.getApiVersion());
    patched.setKind(object.getKind());
    patched.setAdditionalProperties(object.getAdditionalProperties());
    patched.setMetadata(patch(key, "", "merge-patch+json", patch));
    // The spec is as it was read, so the generation must be too.
    patched.getMetadata().setGeneration(object.getMetadata().getGeneration());
    return patched;
  }

  /** Sets an annotation, or removes it for an empty value, unless the object has changed. */
  public void annotate(ObjectKey key, GenericKubernetesResource object, String name, String value) {
    patchMetadata(
        key,
        object,
        new JsonObject()
            .put("annotations", Map.of(name, value.isEmpty() ? Value.nullOf(Type.DYNAMIC) : value))
            .put("resourceVersion", object.getMetadata().getResourceVersion()));
  }

  private ObjectMeta patch(ObjectKey key, String subresource, String format, String body) {
    Kind kind = key.kind();
    String path =
        String.join(
            "/",
            "apis",
            kind.group(),
            Kind.VERSION,
            (kind.isNamespaced() ? "namespaces/" + key.namespace() + "/" : "") + kind.plural(),
            checkedName(key.name()));
    ObjectMeta metadata = Writes.send(client, "PATCH", path + subresource, format, body);
    answered.put(key, metadata.getResourceVersion());
    return metadata;
  }

  public void setStatus(ObjectKey key, GenericKubernetesResource object, Value status) {
    // The status names the generation that it is about, so a newer spec is no reason to refuse it.
    List<Object> patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", object.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", status));
    patch(key, "/status", "json-patch+json", Json.print(JsonObject.valueOf(patch)));
  }

  public void event(
      GenericKubernetesResource object, boolean warning, Enum<?> reason, String message) {
    ObjectMeta about = object.getMetadata();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    try {
      Writes.send(
          client,
          "POST",
          "api/v1/namespaces/" + about.getNamespace() + "/events",
          "json",
          client
              .getKubernetesSerialization()
              .asJson(
                  new EventBuilder()
                      .withNewMetadata()
                      .withName("loam-" + UUID.randomUUID())
                      .endMetadata()
                      .withNewInvolvedObject()
                      .withApiVersion(object.getApiVersion())
                      .withKind(object.getKind())
                      .withNamespace(about.getNamespace())
                      .withName(about.getName())
                      .withUid(about.getUid())
                      .endInvolvedObject()
                      .withType(warning ? "Warning" : "Normal")
                      .withReason(Reason.label(reason))
                      .withMessage(message.substring(0, Math.min(message.length(), LONGEST_EVENT)))
                      .withFirstTimestamp(now)
                      .withLastTimestamp(now)
                      .withCount(1)
                      .withNewSource()
                      .withComponent("loam")
                      .endSource()
                      .build()));
    } catch (KubernetesClientException e) {
      // A namespace that is being deleted refuses events, and the status says the same.
      LOG.debug("Cannot record an event: {}", describe(e));
    }
  }

  /** Returns the client's exception among the causes of another. */
  public static Optional<KubernetesClientException> refusal(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(5)
        .filter(KubernetesClientException.class::isInstance)
        .map(KubernetesClientException.class::cast)
        .findFirst();
  }
}
