package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.value.JsonObject;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Outcome;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One look at one object: it hands the object to the reconciler, and reports back. */
final class ObjectPass {

  private final Controller controller;
  private final Cluster cluster;
  private final PassHistory history;
  private final ObjectKey key;
  private final StatusDraft status;
  private final Reporter reporter;
  private final Call call;
  private final StateSecret state;
  private ManagedObject managed;

  ObjectPass(Controller controller, ManagedObject managed, PassHistory history) {
    this.controller = controller;
    this.cluster = controller.cluster;
    this.managed = managed;
    this.history = history;
    key = managed.key;
    status = new StatusDraft(managed.object, Clock.systemUTC());
    reporter = new Reporter(controller, managed, history, status);
    call = new Call(controller.abort);
    state = new StateSecret(cluster, controller.scope.home(), key, controller.self);
  }

  /** Returns how soon the object needs another pass, if sooner than its next poll. */
  Optional<Duration> run() {
    Optional<Duration> again = Optional.empty();
    try {
      managed.checkAnnotations();
      if (managed.isPaused()) {
        reporter.report(Phase.PAUSED, Reason.RECONCILE_PAUSED, "");
      } else if (managed.object.isMarkedForDeletion()) {
        remove();
        return again;
      } else {
        managed =
            new ManagedObject(
                key.kind(),
                cluster.setFinalizer(key, managed.object, ManagedObject.FINALIZER, true));
        reconcile();
      }
      history.failures.set(0);
    } catch (Held held) {
      held.token().ifPresent(token -> status.pending(held.change(), token));
      reporter.held(held);
      again = held.reason() == Held.Reason.WAITING ? Optional.of(held.recheck()) : again;
    } catch (Failure failure) {
      again = failed(failure);
    } catch (KubernetesClientException e) {
      if (e.getCode() == Cluster.CONFLICT) {
        throw e;
      }
      again = failed(Failure.of("A request to Kubernetes failed", Cluster.describe(e)));
    }
    annotate();
    status.write(cluster, managed);
    return again;
  }

  private Optional<Duration> failed(Failure failure) {
    reporter.failed(failure);
    return Optional.of(
        Controller.RETRIES.after(history.failures.incrementAndGet(), failure.retryAfter()));
  }

  private void reconcile() {
    managed.checkReadable();
    if (!managed.may("Observe")) {
      throw Failure.of("Invalid managementPolicies", "They must include Observe or *.");
    }
    checkStateIsThere();
    try (ProviderConfigs.InUse config = controller.configs.acquire(managed, call)) {
      ConfiguredProvider provider = config.provider();
      ObjectHost permissions = permissions(provider);
      untaint();
      Reconciler reconciler = reconciler(config, permissions);
      Instance seen =
          managed.may("Update")
              ? provider.lifecycle().schema().resource(key.kind().type()).absent()
              : reconciler.observe();
      Optional<String> unsettled = Optional.empty();
      boolean changed = false;
      if (!seen.exists() || state.isHalfMade()) {
        if (!seen.exists() && !managed.may("Create") && !managed.may("Update")) {
          throw permissions.absent();
        }
        Outcome outcome = reconciler.converge(desired(config));
        seen = outcome.instance();
        unsettled = history.perpetualDiff.after(outcome);
        changed = reporter.announce(outcome.change(), call.warnings());
      }
      status.observed(key.kind().schema(), seen.state());
      status.ready(Reason.AVAILABLE);
      ConnectionSecret.publish(cluster, managed, seen.state());

      if (history.watch.follow(provider, seen, changed, controller.waker(key))) {
        controller.lookAgain(key);
      }
      if (state.load().filter(ResourceRecord::canDeleteDeposed).isPresent()) {
        reconciler.follow(config.policy());
        retire(reconciler, changed);
      }
      reporter.report(
          unsettled.isEmpty() ? Phase.OK : Phase.UNSETTLED,
          unsettled.isEmpty() ? Reason.RECONCILE_SUCCESS : Reason.UNSETTLED,
          unsettled.orElse(""));
    }
  }

  /**
   * The annotation goes before the pass does anything else, so that it cannot excuse a later
   * failure.
   */
  private void untaint() {
    if (managed.annotation(ManagedObject.UNTAINT).filter("true"::equalsIgnoreCase).isPresent()) {
      state
          .load()
          .filter(record -> state.isHalfMade())
          .ifPresent(record -> state.claim(record.untainted(), "untainted"));
      removeAnnotation(ManagedObject.UNTAINT);
    }
  }

  private void removeAnnotation(String name) {
    managed =
        new ManagedObject(
            key.kind(),
            cluster.patchMetadata(
                key,
                managed.object,
                new JsonObject().put("annotations", Map.of(name, Value.nullOf(Type.DYNAMIC)))));
  }

  /**
   * A deposed object goes on a later pass than the new one came, once its users have had theirs.
   */
  private void retire(Reconciler reconciler, boolean justReplaced) {
    if (justReplaced) {
      controller.soon(key);
    } else if (managed.may("Delete")
        && controller.isLeading()
        && controller.usersHaveSettled(key)) {
      reconciler.deleteDeposed().ifPresent(reporter::retired);
      controller.soon(key);
    }
  }

  private ObjectHost permissions(ConfiguredProvider provider) {
    return new ObjectHost(
        controller, managed, status, state, new Ownership(managed, provider, state));
  }

  private DesiredState desired(ProviderConfigs.InUse config) {
    return new Arguments(cluster, key.namespace())
        .desired(managed, config.policy(), controller.scope.kinds());
  }

  private Reconciler reconciler(ProviderConfigs.InUse config, ObjectHost permissions) {
    Reconciler reconciler =
        new Reconciler(config.provider(), key.kind().type(), state, permissions, call);
    new ExternalName(cluster, managed, state)
        .follow(reconciler.adoption(), config.policy(), () -> desired(config));
    return reconciler;
  }

  private boolean hasLostState() {
    return managed.hadState() && !state.exists();
  }

  private void checkStateIsThere() {
    if (hasLostState() && managed.annotation(ManagedObject.EXTERNAL_NAME).isEmpty()) {
      throw Held.unconditionally(
          Held.Reason.STATE_LOST,
          "This object had an external object, but its state is gone from namespace "
              + controller.scope.home()
              + ". Restore the state, or set the annotation "
              + ManagedObject.EXTERNAL_NAME
              + " to adopt the external object, or remove the annotation "
              + ManagedObject.HAS_STATE
              + " to go on as if there were none.");
    }
  }

  private void remove() {
    status.ready(Reason.DELETING);
    history.watch.close();
    // The state stays, so that installing the CRD and the object again carries on where this left
    // off.
    if (!controller.installation.isBeingUninstalled(key.kind())) {
      if (managed.may("Delete")) {
        destroy();
      }
      if (managed.hadState()) {
        // The annotation is written first, so that a crash after the next step does not look like
        // lost state.
        removeAnnotation(ManagedObject.HAS_STATE);
      }
      state.delete("");
    }
    cluster.setFinalizer(key, managed.object, ManagedObject.FINALIZER, false);
  }

  private void destroy() {
    checkStateIsThere();
    if (!hasLostState() && state.load().filter(ResourceRecord::holdsAnything).isEmpty()) {
      return;
    }
    controller.users(key).stream()
        .findFirst()
        .ifPresent(
            user -> {
              throw Held.waiting(
                  "It is not deleted while "
                      + user.kind().name()
                      + " "
                      + user.name()
                      + " refers to it.",
                  controller.settings.poll());
            });
    try (ProviderConfigs.InUse config = controller.configs.acquire(managed, call)) {
      Reconciler reconciler = reconciler(config, permissions(config.provider()));
      reconciler.follow(config.policy());
      reporter.announce(reconciler.undo(), call.warnings());
    }
  }

  /** Marks that there is state, and takes away an approval that has been used. */
  private void annotate() {
    Map<String, Value> changes = new HashMap<>();
    if (!managed.hadState() && state.exists() && !managed.object.isMarkedForDeletion()) {
      changes.put(ManagedObject.HAS_STATE, Value.of(managed.stateMark()));
    }
    if (history.phase.isDone() && managed.annotation(ManagedObject.APPROVE).isPresent()) {
      changes.put(ManagedObject.APPROVE, Value.nullOf(Type.DYNAMIC));
    }
    if (!changes.isEmpty()) {
      cluster.patchMetadata(key, managed.object, new JsonObject().put("annotations", changes));
    }
  }
}
