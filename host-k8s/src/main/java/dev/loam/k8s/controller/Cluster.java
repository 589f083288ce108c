package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.kind.Kind;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's calls to the API server, apart from those for state. */
class Cluster {
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
  private static final int LONGEST_EVENT = 1000;

  final KubernetesClient client;

  Cluster(KubernetesClient client) {
    this.client = client;
  }

  /** Returns what went wrong, without the request, which may hold a Secret's data. */
  static String describe(KubernetesClientException e) {
    if (e.getStatus() != null && e.getStatus().getMessage() != null) {
      return e.getStatus().getMessage();
    }
    return "the API server cannot be reached ("
        + Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .limit(5)
            .reduce((outer, inner) -> inner)
            .orElse(e)
            .getClass()
            .getSimpleName()
        + ")";
  }

  /** A name from a spec goes into a URL, where it must stay one segment. */
  static String checkedName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.of(
          "Invalid name", "\"" + name + "\" cannot be the name of a Kubernetes object.");
    }
    return name;
  }

  MixedOperation<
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

  /**
   * Reads an object from the server, since acting on a cached one that has since been deleted would
   * leak.
   */
  Optional<GenericKubernetesResource> get(ObjectKey key) {
    return Optional.ofNullable(object(key).get());
  }

  Optional<Secret> secret(String namespace, String name) {
    return Optional.ofNullable(
        client.secrets().inNamespace(checkedName(namespace)).withName(checkedName(name)).get());
  }

  /** Adds or removes a finalizer, unless the object has changed since it was read. */
  GenericKubernetesResource setFinalizer(
      ObjectKey key, GenericKubernetesResource object, String finalizer, boolean present) {
    if (object.getMetadata().getFinalizers().contains(finalizer) == present) {
      return object;
    }
    List<String> finalizers =
        Stream.concat(
                object.getMetadata().getFinalizers().stream()
                    .filter(other -> !other.equals(finalizer)),
                present ? Stream.of(finalizer) : Stream.empty())
            .toList();
    return patchMetadata(
        key,
        object,
        new JsonObject()
            .put("finalizers", finalizers)
            .put("resourceVersion", object.getMetadata().getResourceVersion()));
  }

  GenericKubernetesResource patchMetadata(
      ObjectKey key, GenericKubernetesResource object, JsonObject metadata) {
    String patch =
        new JsonObject()
            .put("metadata", metadata.put("uid", object.getMetadata().getUid()))
            .toString();
    return Objects.requireNonNullElse(
        objects(key.kind()).resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), patch),
        object);
  }

  void setStatus(ObjectKey key, GenericKubernetesResource object, Value status) {
    // The status names the generation that it is about, so a newer spec is no reason to refuse it.
    List<Object> patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", object.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", status));
    objects(key.kind())
        .resource(object)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON), Json.print(JsonObject.valueOf(patch)));
  }

  void event(GenericKubernetesResource object, boolean warning, Enum<?> reason, String message) {
    ObjectMeta about = object.getMetadata();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    try {
      client
          .v1()
          .events()
          .inNamespace(about.getNamespace())
          .resource(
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
                  .build())
          .create();
    } catch (KubernetesClientException e) {
      // A namespace that is being deleted refuses events, and the status says the same.
      LOG.debug("Cannot record an event: {}", describe(e));
    }
  }
}
