package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.Call;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Installation;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Secrets;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.schedule.Scheduler;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs passes over the objects in one scope, for as long as it leads. */
final class Controller implements AutoCloseable {
  /** Gives a controller its threads and its turn to lead. */
  interface Driver {
    boolean isLeading();

    /** Changes when passes are due. The driver calls {@link #pass} for each. */
    void schedule(Consumer<Scheduler<ObjectKey>> request);

    void inBackground(Runnable work);
  }

  static final Backoff RETRIES = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);

  final String self = UUID.randomUUID().toString();
  final Cancellation abort = new Cancellation();
  final Cluster cluster;
  final Installation installation;
  final Scope scope;
  final ControllerSettings settings;
  final Monitor monitor;
  final ProviderConfigs configs;
  final Secrets secrets;
  final Caches caches;
  final InstantSource clock;
  final ConfigApprovals configApprovals = new ConfigApprovals(this);
  private final Map<ObjectKey, PassHistory> histories = new ConcurrentHashMap<>();
  private final RoleGuard roles;
  private final Driver driver;

  Controller(
      KubernetesClient client,
      Scope scope,
      ControllerSettings settings,
      Monitor monitor,
      Driver driver,
      InstantSource clock) {
    this.driver = driver;
    this.clock = clock;
    this.scope = scope;
    this.settings = settings;
    this.monitor = monitor;
    cluster = new Cluster(client);
    installation = new Installation(client);
    secrets = new Secrets(client, scope);
    configs = new ProviderConfigs(cluster, secrets, scope, settings, clock);
    caches =
        new Caches(
            cluster,
            secrets,
            scope,
            this::changed,
            key -> driver.inBackground(() -> restoreFinalizer(key)));
    roles = new RoleGuard(client, scope, caches);
  }

  boolean isLeading() {
    return driver.isLeading();
  }

  /** Returns the other objects that refer to this one. */
  List<ObjectKey> users(ObjectKey key) {
    return caches.users(key.toString()).stream().filter(user -> !user.equals(key)).toList();
  }

  /** Returns what the other objects of one's kind, namespace and system have yet to adopt. */
  List<ReconcileHost.PendingImport> pendingImports(
      ManagedObject managed, ConfiguredProvider provider) {
    return caches.users(ManagedObject.adopters(managed.key)).stream()
        .filter(other -> !other.equals(managed.key))
        .flatMap(
            other ->
                caches.cached(other).stream()
                    .map(object -> new ManagedObject(other.kind(), object)))
        .filter(
            other ->
                other.providerConfig().equals(managed.providerConfig())
                    || configs.mayReach(other, provider, new Inputs(this, false), new Call(abort)))
        .flatMap(
            other ->
                other.annotation(Annotations.EXTERNAL_NAME).stream()
                    .map(
                        id ->
                            new ReconcileHost.PendingImport(
                                other.key.kind().name() + " " + other.key.name(), id)))
        .toList();
  }

  boolean usersHaveSettled(ObjectKey key) {
    return users(key).stream()
        .allMatch(
            user ->
                Optional.ofNullable(histories.get(user))
                    .map(history -> history.phase == Phase.OK)
                    .orElseGet(
                        () ->
                            caches
                                .cached(user)
                                .filter(
                                    object ->
                                        !scope.covers(object)
                                            && StatusDraft.holds(
                                                ManagedObject.section(object, "status"), "Synced"))
                                .isPresent()));
  }

  boolean awaitsAPass(ObjectKey key) {
    return Optional.ofNullable(histories.get(key))
        .filter(history -> history.phase == Phase.PENDING || history.phase == Phase.WAITING)
        .isPresent();
  }

  /**
   * Returns whether a pass over an object has begun after some time and ended, or it is another
   * shard's.
   */
  boolean hasHadAPassSince(ObjectKey key, Instant time) {
    return caches.cached(key).filter(scope::covers).isEmpty()
        || Optional.ofNullable(histories.get(key))
            .filter(history -> history.lastPass.isAfter(time))
            .isPresent();
  }

  /** Looks at an object as soon as no change is waiting. */
  void lookAgain(ObjectKey key) {
    Scheduler.Lane lane = lane(key);
    driver.schedule(scheduler -> scheduler.check(key, lane));
  }

  void soon(ObjectKey key) {
    after(key, Duration.ofSeconds(2));
  }

  /** Returns what answers a provider's events. */
  Runnable waker(ObjectKey key) {
    return () -> {
      PassHistory history = histories.get(key);
      if (history != null && history.phase != Phase.UNSETTLED) {
        after(key, history.perpetualDiff.eventDelay(settings.poll()));
      }
    };
  }

  private void changed(ObjectKey key) {
    Optional.ofNullable(histories.get(key)).ifPresent(history -> history.phase = Phase.PENDING);
    if (isLeading()) {
      after(key, Duration.ZERO);
    }
  }

  /**
   * A replace drops the finalizer. It goes back without waiting for a pass, which may be queued, or
   * in the middle of a long change.
   */
  private void restoreFinalizer(ObjectKey key) {
    try {
      if (isLeading()) {
        cluster
            .get(key)
            .filter(
                object ->
                    scope.covers(object)
                        && !object.isMarkedForDeletion()
                        && !new ManagedObject(key.kind(), object).isPaused())
            .ifPresent(object -> cluster.setFinalizer(key, object, ManagedObject.FINALIZER, true));
      }
    } catch (KubernetesClientException e) {
      LOG.debug("{}: the next pass puts its finalizer back: {}", key, Cluster.describe(e));
    }
    changed(key);
  }

  /** Everything is looked at once, behind any edit that comes in meanwhile. */
  void elected() {
    caches.all().forEach(this::lookAgain);
    // A namespace's last object may have gone just before the last leader did. A config's key leads
    // to its review.
    scope.kinds().stream()
        .filter(kind -> kind.name().equals(Kind.CONFIG))
        .limit(1)
        .forEach(
            kind ->
                scope
                    .namespaces()
                    .forEach(namespace -> lookAgain(new ObjectKey(kind, namespace, "default"))));
  }

  private void after(ObjectKey key, Duration delay) {
    Scheduler.Lane lane = lane(key);
    driver.schedule(scheduler -> scheduler.change(key, lane, delay));
  }

  void pass(ObjectKey key) {
    if (!isLeading()) {
      return;
    }
    Instant began = clock.instant();
    PassHistory history =
        key.kind().isResource()
            ? histories.computeIfAbsent(key, any -> new PassHistory())
            : new PassHistory();
    try {
      roles.review(key.namespace());
      if (key.kind().isResource()) {
        passOverResource(key, history);
        history.lastPass = began;
      } else {
        configApprovals.review(key);
        configs.review(key, !users(key).isEmpty());
      }
    } catch (RuntimeException | Error e) {
      history.phase = Phase.FAILED;
      if (e instanceof KubernetesClientException refused && refused.getCode() == Cluster.CONFLICT) {
        LOG.debug("{} changed during its pass", key);
      } else if (e instanceof KubernetesClientException refused) {
        LOG.warn("{}: {}", key, Cluster.describe(refused));
      } else {
        LOG.error("Loam itself failed on {}", key, e);
      }
      after(
          key,
          key.kind().isResource()
              ? RETRIES.after(history.failures.incrementAndGet())
              : settings.poll());
    }
    if (key.kind().isResource()) {
      monitor.pass(key.kind().type(), history.phase, Duration.between(began, clock.instant()));
    }
  }

  private void passOverResource(ObjectKey key, PassHistory history) {
    Optional<GenericKubernetesResource> cached = caches.cached(key);
    boolean fresh =
        history.phase == Phase.PENDING
            || cached
                .filter(
                    object ->
                        !object.isMarkedForDeletion()
                            && new ManagedObject(key.kind(), object).isObserved())
                .isEmpty();
    // Adding the finalizer fails if the cached object is old, so a new one need not be read.
    Optional<ManagedObject> found =
        (fresh && cached.filter(object -> object.hasFinalizer(ManagedObject.FINALIZER)).isPresent()
                ? cluster.get(key)
                : cluster.get(key, cached))
            .filter(scope::covers)
            .filter(
                object ->
                    !object.isMarkedForDeletion() || object.hasFinalizer(ManagedObject.FINALIZER))
            .map(object -> new ManagedObject(key.kind(), object));
    if (found.isEmpty()) {
      histories.remove(key);
      history.watch.close();
      return;
    }
    Optional<Duration> again = new ObjectPass(new Inputs(this, fresh), found.get(), history).run();
    again.ifPresent(delay -> after(key, delay));
    if (again.isEmpty()) {
      Scheduler.Lane lane = lane(key);
      Duration interval = found.get().pollInterval().orElse(settings.poll());
      driver.schedule(scheduler -> scheduler.poll(key, lane, interval));
    }
  }

  private Scheduler.Lane lane(ObjectKey key) {
    List<Scheduler.Limit> limits =
        new ArrayList<>(List.of(new Scheduler.Limit("controller", settings.parallelism())));
    if (key.kind().isResource()) {
      // Passes that hang on one config's endpoint, or queue for its rate limit, must leave room for
      // others.
      int share =
          (int) Math.min(Math.ceil(settings.rate()), Math.ceil(settings.parallelism() * 0.75));
      caches
          .cached(key)
          .map(object -> new ManagedObject(key.kind(), object).providerConfig())
          .ifPresent(config -> limits.add(new Scheduler.Limit(config.toString(), share)));
    }
    return new Scheduler.Lane(limits, "");
  }

  List<Phase> phases() {
    return histories.values().stream().map(history -> history.phase).toList();
  }

  @Override
  public void close() {
    try (configs;
        caches) {
      histories.values().forEach(history -> history.watch.close());
    }
  }
}
