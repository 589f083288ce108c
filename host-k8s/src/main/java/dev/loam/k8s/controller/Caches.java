package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.CompactStore;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Secrets;
import dev.loam.k8s.state.StateSecret;
import dev.loam.k8s.state.StoredState;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches objects, provider configs and Secrets, and says which objects each change concerns. */
final class Caches implements AutoCloseable {
  private static final String USES = "uses";

  private static final Logger LOG = LoggerFactory.getLogger(Caches.class);

  private record Watched(
      Kind kind,
      String namespace,
      SharedIndexInformer<GenericKubernetesResource> informer,
      ItemStore<?> store) {}

  private final List<Watched> watched = new ArrayList<>();
  private final Map<Kind, List<Watched>> byKind = new HashMap<>();

  /** Each has what completes once it need not be waited for. */
  private final Map<SharedIndexInformer<?>, CompletableFuture<Boolean>> informers =
      new LinkedHashMap<>();

  private final Map<String, Set<ObjectKey>> protectedByNamespace = new ConcurrentHashMap<>();
  private final Cluster cluster;
  private final Scope scope;
  private final Consumer<ObjectKey> lostFinalizer;
  private final Consumer<ObjectKey> changed;

  Caches(
      Cluster cluster,
      Secrets secrets,
      Scope scope,
      Consumer<ObjectKey> changed,
      Consumer<ObjectKey> lostFinalizer) {
    this.cluster = cluster;
    this.scope = scope;
    this.lostFinalizer = lostFinalizer;
    this.changed = changed;
    List<String> namespaces = scope.namespaces().isEmpty() ? List.of("") : scope.namespaces();
    for (Kind kind : scope.kinds()) {
      for (String namespace : kind.isNamespaced() ? namespaces : List.of("")) {
        // Objects of other shards are watched too, since they may refer to this shard's.
        var informer =
            (namespace.isEmpty()
                    ? cluster.objects(kind).inAnyNamespace()
                    : cluster.objects(kind).inNamespace(namespace))
                .withLimit(Secrets.PAGE)
                .runnableInformer(0);
        var store = new CompactStore<>(GenericKubernetesResource.class, cluster.client);
        informer
            .itemStore(store)
            .removeNamespaceIndex()
            .addIndexers(Map.of(USES, object -> uses(kind, object)));
        Watched each = new Watched(kind, namespace, informer, store);
        watched.add(each);
        byKind.computeIfAbsent(kind, any -> new ArrayList<>()).add(each);
        follow(informer, namespace, (before, after) -> objectChanged(kind, before, after));
      }
    }
    secrets.informers.forEach(
        (namespace, informer) ->
            follow(
                informer,
                namespace,
                (before, after) ->
                    secretChanged(after.or(() -> before).orElseThrow(), after.isEmpty())));
  }

  private void secretChanged(Secret secret, boolean gone) {
    if (StateSecret.TYPE.equals(secret.getType())) {
      if (gone) {
        StoredState.of(secret)
            .keyAmong(scope.kinds())
            .filter(key -> cached(key).isPresent())
            .ifPresent(changed);
      }
      return;
    }
    String name =
        ObjectKey.secret(secret.getMetadata().getNamespace(), secret.getMetadata().getName());
    users(name).forEach(this::wakeWithUsers);
    // Only a deleted Secret is news. Answering a change would loop for a result that is new at
    // every read.
    if (gone || secret.isMarkedForDeletion()) {
      users(ManagedObject.connection(name)).forEach(changed);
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
      SharedIndexInformer<T> informer,
      String namespace,
      BiConsumer<Optional<T>, Optional<T>> handler) {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    // A namespace that is deleted takes the controller's Role with it, which must not stop the
    // others.
    boolean oneOfSeveral =
        scope.namespaces().size() > 1
            && scope.namespaces().contains(namespace)
            && !namespace.equals(scope.home());
    informers.put(
        informer
            .exceptionHandler(
                (started, thrown) -> {
                  if (oneOfSeveral
                      && Cluster.refusal(thrown)
                          .filter(e -> e.getCode() == Cluster.FORBIDDEN)
                          .isPresent()
                      && begun.complete(false)) {
                    LOG.error(
                        "Namespace {} is not served until it is allowed: {}",
                        namespace,
                        Cluster.describe(Cluster.refusal(thrown).orElseThrow()));
                  }
                  return started || begun.isDone();
                })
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
                }),
        begun);
  }

  private void objectChanged(
      Kind kind,
      Optional<GenericKubernetesResource> before,
      Optional<GenericKubernetesResource> after) {
    ObjectKey key = ObjectKey.of(kind, after.or(() -> before).orElseThrow());
    if (after.isEmpty()) {
      cluster.forget(key);
    }
    noteProtection(key, after.filter(ManagedObject::isProtected).isPresent());
    if (before.filter(old -> old.hasFinalizer(ManagedObject.FINALIZER)).isPresent()
        && after
            .filter(now -> !now.hasFinalizer(ManagedObject.FINALIZER) && !now.isMarkedForDeletion())
            .isPresent()) {
      lostFinalizer.accept(key);
    }
    // The controller's own writes must not set off another pass.

    if (!before.map(ManagedObject::wish).equals(after.map(ManagedObject::wish))) {
      wakeWithUsers(key);
      // An object that this one used may have been waiting to be deleted.
      before.stream()
          .flatMap(old -> uses(kind, old).stream())
          .forEach(name -> deleting(name).forEach(changed));
    }
    List<ObjectKey> users = kind.isResource() ? users(key.toString()) : List.of();
    if (!users.isEmpty() && !before.map(Caches::offer).equals(after.map(Caches::offer))) {
      users.forEach(changed);
    }
  }

  /** What the objects of a namespace may do depends on whether any of them is protected. */
  private void noteProtection(ObjectKey key, boolean isProtected) {
    boolean hadAny = protectedIn(key.namespace()).isPresent();
    protectedByNamespace.compute(
        key.namespace(),
        (namespace, known) -> {
          Set<ObjectKey> keys = known == null ? ConcurrentHashMap.newKeySet() : known;
          var unused = isProtected ? keys.add(key) : keys.remove(key);
          return keys.isEmpty() ? null : keys;
        });
    if (hadAny != protectedIn(key.namespace()).isPresent()) {
      all().stream().filter(other -> other.namespace().equals(key.namespace())).forEach(changed);
    }
  }

  /** Returns a protected object of a namespace, if it has any. */
  Optional<ObjectKey> protectedIn(String namespace) {
    return protectedByNamespace.getOrDefault(namespace, Set.of()).stream().findAny();
  }

  private void wakeWithUsers(ObjectKey key) {
    changed.accept(key);
    if (!key.kind().isResource()) {
      users(key.toString()).forEach(changed);
    }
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
                each.store()
                    .keySet()
                    .map(
                        name ->
                            new ObjectKey(
                                each.kind(),
                                name.substring(0, Math.max(0, name.indexOf('/'))),
                                name.substring(name.indexOf('/') + 1))))
        .toList();
  }

  Optional<GenericKubernetesResource> cached(ObjectKey key) {
    String name = key.namespace().isEmpty() ? key.name() : key.namespace() + "/" + key.name();
    return byKind.getOrDefault(key.kind(), List.of()).stream()
        .flatMap(each -> Stream.ofNullable(each.informer().getStore().getByKey(name)))
        .findFirst();
  }

  /**
   * Returns whether a watched namespace is known to have no object of a resource, and no config
   * with a finalizer.
   */
  boolean isUnused(String namespace) {
    return watched.stream()
        .filter(each -> each.namespace().equals(namespace))
        .allMatch(
            each ->
                each.informer().hasSynced()
                    && (each.kind().isResource()
                        ? each.store().size() == 0
                        : each.informer().getStore().list().stream()
                            .allMatch(config -> config.getFinalizers().isEmpty())));
  }

  /** Returns once each has its first list. */
  void start() {
    try {
      CompletableFuture.allOf(
              informers.entrySet().stream()
                  .map(
                      each ->
                          CompletableFuture.anyOf(
                              each.getKey().start().toCompletableFuture(), each.getValue()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof KubernetesClientException refused ? refused : e;
    }
  }

  boolean isRunning() {
    return informers.keySet().stream().allMatch(SharedIndexInformer::isRunning);
  }

  @Override
  public void close() {
    informers.keySet().forEach(SharedIndexInformer::close);
  }
}
