package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Installation;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.lease.Leadership;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Secrets;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.schedule.EventLoop;
import dev.loam.reconciler.schedule.Scheduler;
import dev.loam.reconciler.schedule.SteadyClock;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs passes over the objects in one scope, for as long as it leads. */
public final class Controller {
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
  final ConfigApprovals configApprovals = new ConfigApprovals(this);
  private final Map<ObjectKey, PassHistory> histories = new ConcurrentHashMap<>();
  private final Scheduler<ObjectKey> scheduler = new Scheduler<>(System::nanoTime, new Random());
  private final EventLoop loop = new EventLoop(this::dispatch);
  private final RoleGuard roles;
  private final Leadership leadership;

  /**
   * Returns a controller for those of a scope's kinds that the cluster serves, installing their
   * CRDs first if asked to.
   */
  public static Controller prepare(
      KubernetesClient client,
      Scope wanted,
      boolean installCrds,
      ControllerSettings settings,
      Monitor monitor)
      throws InterruptedException {
    try {
      List<Kind> served = new Installation(client).establish(wanted.kinds(), installCrds);
      return new Controller(
          client,
          new Scope(served, wanted.home(), wanted.namespaces(), wanted.selector(), wanted.shard()),
          settings,
          monitor);
    } catch (KubernetesClientException e) {
      throw cannotStart(client, e);
    }
  }

  private static Failure cannotStart(KubernetesClient client, KubernetesClientException e) {
    return Failure.of(
        "Cannot start the controller", Cluster.describe(e) + " at " + client.getMasterUrl());
  }

  private Controller(
      KubernetesClient client, Scope scope, ControllerSettings settings, Monitor monitor) {
    this.scope = scope;
    this.settings = settings;
    this.monitor = monitor;
    cluster = new Cluster(client);
    installation = new Installation(client);
    secrets = new Secrets(client, scope);
    configs = new ProviderConfigs(cluster, secrets, scope, settings);
    caches =
        new Caches(
            cluster,
            secrets,
            scope,
            this::changed,
            key -> loop.post(() -> loop.work(() -> restoreFinalizer(key))));
    roles = new RoleGuard(client, scope, caches);
    leadership = new Leadership(client, scope, settings.leaseDuration(), self, this::elected);
  }

  /** Works until {@code stop}, and returns once what was running has been recorded. */
  public void run(Cancellation stop) throws InterruptedException {
    try (loop;
        configs;
        caches;
        leadership) {
      try {

        installation.ensureNamespace(scope.home());
        caches.start();
        LOG.info(
            "Watching {} at {}.",
            scope.kinds().size() > 8 ? scope.kinds().size() + " kinds" : scope.kinds(),
            cluster.client.getMasterUrl());
        monitor.ready(new Report());
        leadership.stand();
        stop.await();
      } finally {
        loop.drain(settings.drain(), abort);
        histories.values().forEach(history -> history.watch.close());
      }
    } catch (KubernetesClientException e) {
      throw cannotStart(cluster.client, e);
    }
  }

  boolean isLeading() {
    return leadership.isLeading();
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
    loop.post(() -> scheduler.check(key, lane));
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
  private void elected() {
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
    loop.post(() -> scheduler.change(key, lane, delay));
  }

  private Optional<Duration> dispatch() {
    scheduler.start().stream()
        .flatMap(List::stream)
        .forEach(
            key ->
                loop.work(
                    () -> {
                      try {
                        pass(key);
                      } finally {
                        loop.post(() -> scheduler.finish(key));
                      }
                    }));
    return scheduler.nextTimer();
  }

  private void pass(ObjectKey key) {
    if (!isLeading()) {
      return;
    }
    Instant began = SteadyClock.SYSTEM.instant();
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
      monitor.pass(
          key.kind().type(), history.phase, Duration.between(began, SteadyClock.SYSTEM.instant()));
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
      loop.post(() -> scheduler.poll(key, lane, interval));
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

  private final class Report implements Monitor.Subject {
    @Override
    public boolean isHealthy() {
      return caches.isRunning() && loop.isRunning();
    }

    @Override
    public List<Phase> resources() {
      return histories.values().stream().map(history -> history.phase).toList();
    }

    @Override
    public int backlog() {
      return loop.ask(scheduler::backlog);
    }
  }
}
