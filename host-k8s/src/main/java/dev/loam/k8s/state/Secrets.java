package dev.loam.k8s.state;

import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.CompactStore;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.cluster.Writes;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes Secrets. It watches their names and versions, and keeps the contents of only
 * those that it has used, so that the cluster's Secrets are not all in this memory.
 */
public final class Secrets {
  /**
   * No object may refer to a Secret whose type starts with this, even one in the controller's own
   * namespace.
   */
  public static final String PRIVATE_TYPES = "loam.dev/";

  /** Keeps a Secret that is the only copy of something, even if its namespace is deleted. */
  public static final String FINALIZER = "loam.dev/in-use";

  private static final String BY_LABEL = "label";

  /** A whole list at once would take several times the memory that its cache does. */
  public static final long PAGE = 200;

  /** The namespace is empty for a watch on all. */
  public final Map<String, SharedIndexInformer<Secret>> informers = new HashMap<>();

  private final KubernetesClient client;
  private final CompactStore<Secret> contents;

  public Secrets(KubernetesClient client, Scope scope) {
    this.client = client;
    contents = new CompactStore<>(Secret.class, client);
    for (String namespace :
        scope.namespaces().isEmpty()
            ? List.of("")
            : Stream.concat(scope.namespaces().stream(), Stream.of(scope.home()))
                .distinct()
                .toList()) {
      informers.put(
          namespace,
          (namespace.isEmpty()
                  ? client.secrets().inAnyNamespace()
                  : client.secrets().inNamespace(namespace))
              .withLimit(PAGE)
              .runnableInformer(0)
              .itemStore(new WithoutData())
              .removeNamespaceIndex()
              .addIndexers(
                  Map.of(
                      BY_LABEL, secret -> List.copyOf(secret.getMetadata().getLabels().keySet()))));
    }
  }

  /** Keeps a Secret's name and version, and the metadata of a state. */
  private final class WithoutData extends CompactStore<Secret> {
    WithoutData() {
      super(Secret.class, client);
    }

    @Override
    public @Nullable Secret put(String key, Secret secret) {
      secret.setData(Map.of());
      if (!StateSecret.TYPE.equals(secret.getType())) {
        secret.getMetadata().setLabels(Map.of());
        secret.getMetadata().setAnnotations(Map.of());
      } else {
        secret.getMetadata().getAnnotations().keySet().retainAll(StateIndex.ANNOTATIONS);
      }
      return super.put(key, secret);
    }

    @Override
    public @Nullable Secret remove(String key) {
      contents.remove(key);
      return super.remove(key);
    }
  }

  private Optional<SharedIndexInformer<Secret>> informer(String namespace) {
    return Optional.ofNullable(informers.getOrDefault(namespace, informers.get("")))
        .filter(SharedIndexInformer::hasSynced);
  }

  /**
   * Returns a Secret. Unless {@code fresh}, it asks the server only if the watch shows another
   * version than the one that it has.
   */
  public Optional<Secret> get(String namespace, String name, boolean fresh) {
    String key = Cluster.checkedName(namespace) + "/" + Cluster.checkedName(name);
    Optional<Secret> kept = Optional.ofNullable(contents.get(key));
    if (!fresh
        && informer(namespace)
            .map(watch -> Cluster.version(Optional.ofNullable(watch.getStore().getByKey(key))))
            .equals(Optional.of(Cluster.version(kept)))) {
      return kept;
    }
    contents.remove(key);
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get())
        .map(this::keep);
  }

  private Secret keep(Secret secret) {
    contents.store(Cache.metaNamespaceKeyFunc(secret), secret);
    return secret;
  }

  /**
   * Creates a Secret that has no version, and updates one that has, unless it has changed since.
   */
  public Secret write(Secret secret) {
    ObjectMeta metadata = secret.getMetadata();
    String path = "api/v1/namespaces/" + Cluster.checkedName(metadata.getNamespace()) + "/secrets";
    boolean isNew = metadata.getResourceVersion() == null;
    metadata.setResourceVersion(
        Writes.send(
                client,
                isNew ? "POST" : "PUT",
                isNew ? path : path + "/" + Cluster.checkedName(metadata.getName()),
                "json",
                client.getKubernetesSerialization().asJson(secret))
            .getResourceVersion());
    return keep(secret);
  }

  /** Takes the finalizer off a Secret, which then goes if it has been deleted. */
  public Secret unguard(Secret secret) {
    return secret.hasFinalizer(FINALIZER)
        ? write(
            new SecretBuilder(secret)
                .editMetadata()
                .removeFromFinalizers(FINALIZER)
                .endMetadata()
                .build())
        : secret;
  }

  /** Deletes a Secret, unless it has changed since it was read. */
  public void delete(Secret secret) {
    ObjectMeta metadata = unguard(secret).getMetadata();
    contents.remove(Cache.metaNamespaceKeyFunc(secret));
    client
        .secrets()
        .inNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .lockResourceVersion(metadata.getResourceVersion())
        .delete();
  }

  /** Returns the states that the watch has seen with a label, without their data. */
  List<Secret> seenWithLabel(String namespace, String label) {
    return informer(namespace).orElseThrow().getIndexer().byIndex(BY_LABEL, label).stream()
        .filter(secret -> secret.getMetadata().getNamespace().equals(namespace))
        .toList();
  }

  /** Asks the server for up to {@code most} Secrets that a label selector matches. */
  List<Secret> list(String namespace, String selector, int most) {
    return list(client, namespace, selector, most);
  }

  /** A page may be short or even empty, and still not be the last. */
  static List<Secret> list(KubernetesClient client, String namespace, String selector, int most) {
    List<Secret> found = new ArrayList<>();
    String next = null;
    do {
      SecretList page =
          client
              .secrets()
              .inNamespace(namespace)
              .withLabelSelector(selector)
              .list(
                  new ListOptionsBuilder()
                      .withLimit(Math.min(PAGE, most))
                      .withContinue(next)
                      .build());
      found.addAll(page.getItems());
      next = page.getMetadata().getContinue();
    } while (next != null && !next.isEmpty() && found.size() < most);
    return found;
  }
}
