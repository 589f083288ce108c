package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Installation;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.lease.Leadership;
import dev.loam.monitoring.Monitor;
import dev.loam.policy.PolicyFile;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.schedule.EventLoop;
import dev.loam.reconciler.schedule.Scheduler;
import dev.loam.reconciler.schedule.SteadyClock;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Controller}: its threads, its election, its health and its end. */
public final class ControllerProcess implements Controller.Driver {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerProcess.class);

  private static final Duration LOOK_AT_POLICY_EVERY = Duration.ofMillis(500);

  private final Scheduler<ObjectKey> scheduler = new Scheduler<>(System::nanoTime, new Random());
  private final EventLoop loop = new EventLoop(this::dispatch);
  private final Controller controller;
  private final Leadership leadership;

  /**
   * Returns a controller for those of a scope's kinds that the cluster serves, installing their
   * CRDs first if asked to.
   */
  public static ControllerProcess prepare(
      KubernetesClient client,
      Scope wanted,
      boolean installCrds,
      ControllerSettings settings,
      Monitor monitor)
      throws InterruptedException {
    try {
      List<Kind> served = new Installation(client).establish(wanted.kinds(), installCrds);
      return new ControllerProcess(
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

  private ControllerProcess(
      KubernetesClient client, Scope scope, ControllerSettings settings, Monitor monitor) {
    controller = new Controller(client, scope, settings, monitor, this, SteadyClock.SYSTEM);
    leadership =
        new Leadership(
            client, scope, settings.leaseDuration(), controller.self, controller::elected);
  }

  /** Works until {@code stop}, and returns once what was running has been recorded. */
  public void run(Cancellation stop) throws InterruptedException {
    Scope scope = controller.scope;
    KubernetesClient client = controller.cluster.client;
    try (loop;
        controller;
        leadership) {
      try {
        controller.installation.ensureNamespace(scope.home());
        controller.caches.start();
        LOG.info(
            "Watching {} at {}.",
            scope.kinds().size() > 8 ? scope.kinds().size() + " kinds" : scope.kinds(),
            client.getMasterUrl());
        controller.monitor.ready(new Report());
        leadership.stand();
        while (!stop.await(LOOK_AT_POLICY_EVERY)) {
          if (controller
              .settings
              .policy()
              .filter(policy -> policy.reload(LOG::info, LOG::warn))
              .isPresent()) {
            controller.caches.all().forEach(controller::lookAgain);
          }
        }
      } finally {
        loop.drain(controller.settings.drain(), controller.abort);
      }
    } catch (KubernetesClientException e) {
      throw cannotStart(client, e);
    }
  }

  @Override
  public boolean isLeading() {
    return leadership.isLeading();
  }

  @Override
  public void schedule(Consumer<Scheduler<ObjectKey>> request) {
    loop.post(() -> request.accept(scheduler));
  }

  @Override
  public void inBackground(Runnable work) {
    loop.post(() -> loop.work(work));
  }

  private Optional<Duration> dispatch() {
    scheduler.start().stream().flatMap(List::stream).forEach(key -> loop.work(() -> pass(key)));
    return scheduler.nextTimer();
  }

  private void pass(ObjectKey key) {
    try {
      controller.pass(key);
    } finally {
      loop.post(() -> scheduler.finish(key));
    }
  }

  private final class Report implements Monitor.Subject {
    @Override
    public boolean isHealthy() {
      return controller.caches.isRunning() && loop.isRunning();
    }

    @Override
    public boolean isPolicyRefused() {
      return controller.settings.policy().flatMap(PolicyFile::refusal).isPresent();
    }

    @Override
    public boolean isLeader() {
      return leadership.isLeading();
    }

    @Override
    public List<Phase> resources() {
      return controller.phases();
    }

    @Override
    public int backlog() {
      return loop.ask(scheduler::backlog);
    }
  }
}
