package dev.loam.k8s.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Kind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A state Secret as an operator sees it, with no provider at hand.
 *
 * @param kind the kind of its object with the API group, such as {@code Role.postgres.loam.dev}
 */
public record StoredState(String kind, String namespace, String name, Secret secret) {
  /** Whether the object that a state is for is in the cluster. */
  public enum Owner {
    PRESENT,
    MISSING,
    /** Another object has its name, and has not taken over the state. */
    REPLACED
  }

  public static StoredState of(Secret secret) {
    String[] key =
        (secret.getMetadata().getAnnotations().getOrDefault(StateIndex.OBJECT_ANNOTATION, "")
                + "//")
            .split("/", -1);
    return new StoredState(key[0], key[1], key[2], secret);
  }

  public Optional<ObjectKey> keyAmong(List<Kind> kinds) {
    return kinds.stream()
        .filter(each -> each.toString().equals(kind))
        .findFirst()
        .map(each -> new ObjectKey(each, namespace, name));
  }

  /**
   * Returns the states in a namespace that pass a test, in order, and whether each has its object.
   */
  public static Map<StoredState, Owner> list(
      KubernetesClient client, String home, Predicate<StoredState> wanted) {
    return asking(
        client,
        () -> {
          Map<StoredState, Owner> owners =
              new TreeMap<>(Comparator.comparing(StoredState::toString));
          Secrets.list(client, home, StateIndex.CONFIG_LABEL, Integer.MAX_VALUE).stream()
              .filter(secret -> StateSecret.TYPE.equals(secret.getType()))
              .map(StoredState::of)
              .filter(wanted)
              .collect(Collectors.groupingBy(StoredState::kind))
              .forEach(
                  (kind, states) -> {
                    Map<String, GenericKubernetesResource> objects = objects(client, kind);
                    states.forEach(
                        state ->
                            owners.put(
                                state,
                                state.owner(
                                    Optional.ofNullable(
                                        objects.get(state.namespace + "/" + state.name)))));
                  });
          return owners;
        });
  }

  private static Map<String, GenericKubernetesResource> objects(
      KubernetesClient client, String kind) {
    String[] parts = kind.split("\\.", 2);
    return Stream.ofNullable(
            parts.length < 2 ? null : client.getApiResources(parts[1] + "/" + Kind.VERSION))
        .flatMap(served -> served.getResources().stream())
        .filter(
            resource -> resource.getKind().equals(parts[0]) && !resource.getName().contains("/"))
        .flatMap(
            resource ->
                client
                    .genericKubernetesResources(
                        ResourceDefinitionContext.fromApiResource(
                            parts[1] + "/" + Kind.VERSION, resource))
                    .inAnyNamespace()
                    .list()
                    .getItems()
                    .stream())
        .collect(Collectors.toMap(Cache::metaNamespaceKeyFunc, object -> object));
  }

  private Owner owner(Optional<GenericKubernetesResource> object) {
    String uid = secret.getMetadata().getAnnotations().get(StateSecret.UID_ANNOTATION);
    return object
        .map(HasMetadata::getMetadata)
        .map(
            found ->
                (uid == null
                        ? found.getAnnotations().containsKey(Annotations.HAS_STATE)
                        : uid.equals(found.getUid()))
                    ? Owner.PRESENT
                    : Owner.REPLACED)
        .orElse(Owner.MISSING);
  }

  /** Deletes the state, unless it has changed since it was listed. The external object stays. */
  public void release(KubernetesClient client) {
    var inHome = client.secrets().inNamespace(secret.getMetadata().getNamespace());
    asking(
        client,
        () -> {
          List<Secret> all = new ArrayList<>(List.of(secret));
          all.addAll(
              inHome
                  .withLabel(RecordData.PART_LABEL, secret.getMetadata().getName())
                  .list()
                  .getItems());
          for (Secret each : all) {
            Secret free =
                each.removeFinalizer(Secrets.FINALIZER) ? inHome.resource(each).update() : each;
            inHome
                .withName(free.getMetadata().getName())
                .lockResourceVersion(free.getMetadata().getResourceVersion())
                .delete();
          }
          return all;
        });
  }

  private static <T> T asking(KubernetesClient client, Supplier<T> requests) {
    try {
      return requests.get();
    } catch (KubernetesClientException e) {
      throw Failure.of(
          "A request to Kubernetes failed", Cluster.describe(e) + " at " + client.getMasterUrl());
    }
  }

  @Override
  public String toString() {
    return kind + "/" + namespace + "/" + name;
  }
}
