package dev.loam.k8s.controller;

import dev.loam.k8s.kind.Kind;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Watches objects, provider configs and Secrets, and says which objects each change concerns. */
final class Caches implements AutoCloseable {
  private static final String USES = "uses";

  private record Watched(Kind kind, SharedIndexInformer<GenericKubernetesResource> informer) {}

  private final List<Watched> watched = new ArrayList<>();
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
  private final Consumer<ObjectKey> changed;

  Caches(Cluster cluster, Scope scope, Consumer<ObjectKey> changed) {
    this.changed = changed;
    List<String> namespaces = scope.namespaces().isEmpty() ? List.of("") : scope.namespaces();
    for (Kind kind : scope.kinds()) {
      for (String namespace : kind.isNamespaced() ? namespaces : List.of("")) {
        // Objects of other shards are watched too, since they may refer to this shard's.
        var informer =
            (namespace.isEmpty()
                    ? cluster.objects(kind).inAnyNamespace()
                    : cluster.objects(kind).inNamespace(namespace))
                .runnableInformer(0);
        informer.itemStore(new WithoutManagedFields());
        informer.addIndexers(Map.of(USES, object -> uses(kind, object)));
        watched.add(new Watched(kind, informer));
        follow(informer, (before, after) -> objectChanged(kind, before, after));
      }
    }
    for (String namespace : namespaces) {
      var secrets = cluster.client.secrets();
      SharedIndexInformer<Secret> informer =
          (namespace.isEmpty() ? secrets.inAnyNamespace() : secrets.inNamespace(namespace))
              .withoutField("type", StateSecret.TYPE)
              .withLimit(200L)
              .runnableInformer(0);
      // Only names and versions are kept, so that the cluster's Secrets are not all in this memory.
      informer.itemStore(
          new ReducedStateItemStore<>(
              ReducedStateItemStore.NAME_KEY_STATE,
              Secret.class,
              cluster.client.getKubernetesSerialization()));
      follow(
          informer,
          (before, after) -> {
            ObjectMeta secret = after.or(() -> before).orElseThrow().getMetadata();
            String name = ObjectKey.secret(secret.getNamespace(), secret.getName());
            users(name).forEach(this::wakeWithUsers);
            // Only a deleted Secret is news. Answering a change would loop for a result that is new
            // at every read.
            if (after.isEmpty()) {
              users(ManagedObject.connection(name)).forEach(changed);
            }
          });
    }
  }

  /** Drops managedFields, which are a third of an object's size, and which nothing here reads. */
  private static final class WithoutManagedFields
      extends BasicItemStore<GenericKubernetesResource> {
    WithoutManagedFields() {
      super(Cache::metaNamespaceKeyFunc);
    }

    @Override
    public GenericKubernetesResource put(String key, GenericKubernetesResource object) {
      object.getMetadata().setManagedFields(List.of());
      return super.put(key, object);
    }
  }

  private static List<String> uses(Kind kind, GenericKubernetesResource object) {
    try {
      return kind.isResource()
          ? new ManagedObject(kind, object).uses()
          : ManagedObject.secretsIn(
              ManagedObject.section(object, "spec"), ObjectKey.of(kind, object).namespace());
    } catch (IllegalArgumentException unreadable) {
      // Throwing here would stop the watch for every object.
      return List.of();
    }
  }

  private <T> void follow(
      SharedIndexInformer<T> informer, BiConsumer<Optional<T>, Optional<T>> handler) {
    informers.add(
        informer
            .exceptionHandler((started, thrown) -> started)
            .addEventHandler(
                new ResourceEventHandler<T>() {
                  @Override
                  public void onAdd(T object) {
                    handler.accept(Optional.empty(), Optional.of(object));
                  }

                  @Override
                  public void onUpdate(T before, T after) {
                    handler.accept(Optional.of(before), Optional.of(after));
                  }

                  @Override
                  public void onDelete(T object, boolean finalStateUnknown) {
                    handler.accept(Optional.of(object), Optional.empty());
                  }
                }));
  }

  private void objectChanged(
      Kind kind,
      Optional<GenericKubernetesResource> before,
      Optional<GenericKubernetesResource> after) {
    ObjectKey key = ObjectKey.of(kind, after.or(() -> before).orElseThrow());
    // The controller's own writes must not set off another pass.
    if (!before.map(Caches::wish).equals(after.map(Caches::wish))) {
      wakeWithUsers(key);
      // An object that this one used may have been waiting to be deleted.
      before.stream()
          .flatMap(old -> uses(kind, old).stream())
          .forEach(name -> deleting(name).forEach(changed));
    }
    if (kind.isResource() && !before.map(Caches::offer).equals(after.map(Caches::offer))) {
      users(key.toString()).forEach(changed);
    }
  }

  private void wakeWithUsers(ObjectKey key) {
    changed.accept(key);
    if (!key.kind().isResource()) {
      users(key.toString()).forEach(changed);
    }
  }

  private static Object wish(GenericKubernetesResource object) {
    ObjectMeta metadata = object.getMetadata();
    Map<String, String> annotations = new HashMap<>(metadata.getAnnotations());
    annotations.remove(ManagedObject.HAS_STATE);
    return List.of(
        metadata.getUid(),
        metadata.getGeneration(),
        object.isMarkedForDeletion(),
        metadata.getLabels(),
        annotations);
  }

  private static Object offer(GenericKubernetesResource object) {
    Value status = ManagedObject.section(object, "status");
    return List.of(
        StatusDraft.isReady(status), status.get("atProvider"), status.get("exactNumbers"));
  }

  private Stream<ObjectKey> deleting(String name) {
    return watched.stream()
        .filter(each -> name.startsWith(each.kind() + "/"))
        .flatMap(
            each ->
                Stream.ofNullable(
                        each.informer()
                            .getStore()
                            .getByKey(
                                name.substring((each.kind() + "/").length())
                                    .replaceFirst("^/", "")))
                    .filter(HasMetadata::isMarkedForDeletion)
                    .map(object -> ObjectKey.of(each.kind(), object)));
  }

  /** Returns the objects that use the thing of this name. */
  List<ObjectKey> users(String name) {
    return watched.stream()
        .flatMap(
            each ->
                each.informer().getIndexer().byIndex(USES, name).stream()
                    .map(object -> ObjectKey.of(each.kind(), object)))
        .toList();
  }

  List<ObjectKey> all() {
    return watched.stream()
        .flatMap(
            each ->
                each.informer().getStore().list().stream()
                    .map(object -> ObjectKey.of(each.kind(), object)))
        .toList();
  }

  Optional<GenericKubernetesResource> cached(ObjectKey key) {
    String name = key.namespace().isEmpty() ? key.name() : key.namespace() + "/" + key.name();
    return watched.stream()
        .filter(each -> each.kind().equals(key.kind()))
        .flatMap(each -> Stream.ofNullable(each.informer().getStore().getByKey(name)))
        .findFirst();
  }

  /** Returns once each has its first list. */
  void start() {
    try {
      CompletableFuture.allOf(
              informers.stream()
                  .map(informer -> informer.start().toCompletableFuture())
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof KubernetesClientException refused ? refused : e;
    }
  }

  boolean isRunning() {
    return informers.stream().allMatch(SharedIndexInformer::isRunning);
  }

  @Override
  public void close() {
    informers.forEach(SharedIndexInformer::close);
  }
}
