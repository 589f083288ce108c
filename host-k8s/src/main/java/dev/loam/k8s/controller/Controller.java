package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.k8s.kind.Kind;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Scheduler;
import dev.loam.reconciler.Surroundings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  final Tuning tuning;
  final Monitor monitor;
  final ProviderConfigs configs;
  private final Map<Key, Memory> memories = new ConcurrentHashMap<>();
  private final Scheduler<Key> scheduler = new Scheduler<>((key, batch) -> pass(key));
  private final Caches caches;
  private final Leadership leadership;

  /** Prepares a controller. */
  public Controller(KubernetesClient client, Scope scope, Tuning tuning, Monitor monitor) {
    this.scope = scope;
    this.tuning = tuning;
    this.monitor = monitor;
    cluster = new Cluster(client);
    installation = new Installation(client);
    configs = new ProviderConfigs(cluster, scope, tuning);
    caches = new Caches(cluster, scope, this::changed);
    leadership = new Leadership(client, scope, tuning.leaseDuration(), self, this::elected);
  }

  /** Works until {@code stop}, and returns once what was running has been recorded. */
  public void run(boolean installCrds, Cancellation stop) throws InterruptedException {
    try (configs;
        caches;
        leadership) {
      try {
        for (Kind kind : scope.kinds()) {
          installation.establish(kind, installCrds);
        }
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
        scheduler.drain(tuning.drain(), abort);
        memories.values().forEach(memory -> memory.watch.close());
      }
    } catch (KubernetesClientException e) {
      throw Failure.of(
          "Cannot start the controller",
          Cluster.describe(e) + " at " + cluster.client.getMasterUrl());
    }
  }

  boolean isLeading() {
    return leadership.isLeading();
  }

  /** Returns the other objects that refer to this one. */
  List<Key> users(Key key) {
    return caches.users(key.toString()).stream().filter(user -> !user.equals(key)).toList();
  }

  /** Returns what the other objects of one's kind, namespace and system have yet to adopt. */
  List<Surroundings.PendingImport> pendingImports(Managed managed, ConfiguredProvider provider) {
    return caches.users(Managed.adopters(managed.key)).stream()
        .filter(other -> !other.equals(managed.key))
        .flatMap(
            other -> caches.cached(other).stream().map(object -> new Managed(other.kind(), object)))
        .filter(
            other ->
                other.providerConfig().equals(managed.providerConfig())
                    || configs.mayReach(other, provider, new Call(abort)))
        .flatMap(
            other ->
                other.annotation(Managed.EXTERNAL_NAME).stream()
                    .map(
                        id ->
                            new Surroundings.PendingImport(
                                other.key.kind().name() + " " + other.key.name(), id)))
        .toList();
  }

  boolean usersHaveSettled(Key key) {
    return users(key).stream()
        .allMatch(
            user ->
                Optional.ofNullable(memories.get(user))
                    .map(memory -> memory.phase == Phase.OK)
                    .orElseGet(
                        () ->
                            caches
                                .cached(user)
                                .filter(
                                    object ->
                                        !scope.covers(object)
                                            && StatusDraft.holds(
                                                Managed.section(object, "status"), "Synced"))
                                .isPresent()));
  }

  /** Looks at an object as soon as no change is waiting. */
  void lookAgain(Key key) {
    scheduler.check(key, lane(key));
  }

  void soon(Key key) {
    scheduler.change(key, lane(key), Duration.ofSeconds(2));
  }

  /** Returns what answers a provider's events. */
  Runnable waker(Key key) {
    return () -> {
      Memory memory = memories.get(key);
      if (memory != null && memory.phase != Phase.UNSETTLED) {
        scheduler.change(key, lane(key), memory.settling.eventDelay(tuning.poll()));
      }
    };
  }

  private void changed(Key key) {
    Optional.ofNullable(memories.get(key)).ifPresent(memory -> memory.phase = Phase.PENDING);
    if (isLeading()) {
      scheduler.change(key, lane(key), Duration.ZERO);
    }
  }

  /** Everything is looked at once, behind any edit that comes in meanwhile. */
  private void elected() {
    caches.all().forEach(this::lookAgain);
  }

  private void pass(Key key) {
    if (!isLeading()) {
      return;
    }
    long began = System.nanoTime();
    Memory memory =
        key.kind().isResource() ? memories.computeIfAbsent(key, any -> new Memory()) : new Memory();
    try {
      if (key.kind().isResource()) {
        passOverResource(key, memory);
      } else {
        configs.review(key, !users(key).isEmpty());
      }
    } catch (RuntimeException | Error e) {
      memory.phase = Phase.FAILED;
      if (e instanceof KubernetesClientException refused && refused.getCode() == Cluster.CONFLICT) {
        LOG.debug("{} changed during its pass", key);
      } else if (e instanceof KubernetesClientException refused) {
        LOG.warn("{}: {}", key, Cluster.describe(refused));
      } else {
        LOG.error("Loam itself failed on {}", key, e);
      }
      scheduler.change(
          key,
          lane(key),
          key.kind().isResource()
              ? RETRIES.after(memory.failures.incrementAndGet())
              : tuning.poll());
    }
    if (key.kind().isResource()) {
      monitor.pass(key.kind().type(), memory.phase, Duration.ofNanos(System.nanoTime() - began));
    }
  }

  private void passOverResource(Key key, Memory memory) {
    Optional<Managed> found =
        cluster
            .get(key)
            .filter(scope::covers)
            .filter(
                object -> !object.isMarkedForDeletion() || object.hasFinalizer(Managed.FINALIZER))
            .map(object -> new Managed(key.kind(), object));
    if (found.isEmpty()) {
      memories.remove(key);
      memory.watch.close();
      return;
    }
    Optional<Duration> again = new ObjectPass(this, found.get(), memory).run();
    again.ifPresent(delay -> scheduler.change(key, lane(key), delay));
    if (again.isEmpty()) {
      scheduler.poll(key, lane(key), found.get().pollInterval().orElse(tuning.poll()));
    }
  }

  private Scheduler.Lane lane(Key key) {
    List<Scheduler.Limit> limits =
        new ArrayList<>(List.of(new Scheduler.Limit("controller", tuning.parallelism())));
    if (key.kind().isResource()) {
      // Passes that hang on one config's endpoint, or queue for its rate limit, must leave room for
      // others.
      int share = (int) Math.min(Math.ceil(tuning.rate()), Math.ceil(tuning.parallelism() * 0.75));
      caches
          .cached(key)
          .map(object -> new Managed(key.kind(), object).providerConfig())
          .ifPresent(config -> limits.add(new Scheduler.Limit(config.toString(), share)));
    }
    return new Scheduler.Lane(limits, "");
  }

  private final class Report implements Monitor.Subject {
    @Override
    public boolean isHealthy() {
      return caches.isRunning();
    }

    @Override
    public List<Phase> resources() {
      return memories.values().stream().map(memory -> memory.phase).toList();
    }

    @Override
    public int backlog() {
      return scheduler.backlog();
    }
  }
}
