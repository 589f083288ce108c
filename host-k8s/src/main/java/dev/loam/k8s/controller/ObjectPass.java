package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.SecretPaths;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.ConnectionKeys;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.EarlierState;
import dev.loam.k8s.state.Ownership;
import dev.loam.k8s.state.StateSecret;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Outcome;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
  private final Inputs inputs;
  private ManagedObject managed;
  private @Nullable DesiredState desired;

  ObjectPass(Inputs inputs, ManagedObject managed, PassHistory history) {
    this.inputs = inputs;
    this.managed = managed;
    this.history = history;
    controller = inputs.controller();
    cluster = controller.cluster;
    key = managed.key;
    status = new StatusDraft(managed.object, Clock.systemUTC());
    reporter = new Reporter(controller, managed, history, status);
    call = new Call(controller.abort);
    state =
        new StateSecret(
            cluster,
            controller.secrets,
            controller.scope.home(),
            controller.self,
            controller.clock,
            managed,
            inputs.fresh());
    status.hiding(this::secretsIn);
  }

  /**
   * Returns what has come into an object from Secrets, through arguments that are not sensitive
   * themselves.
   */
  private Set<String> secretsIn(Value object) {
    Set<String> paths = new HashSet<>(desired == null ? Set.of() : desired.policy().sensitive());
    state.load().ifPresent(record -> paths.addAll(record.policy().sensitive()));
    return SecretPaths.texts(paths, object);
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
        managed.checkSpec();
        if (key.kind().isData()) {
          readData();
        } else {
          reconcile();
        }
      }
      history.failures.set(0);
      history.missedAt = Optional.empty();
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
    } finally {
      status.close();
    }
    annotate();
    status.write(cluster, managed);
    return again;
  }

  private Optional<Duration> failed(Failure failure) {
    int failures = history.failures.incrementAndGet();
    reporter.failed(failure);
    return Optional.of(Controller.RETRIES.after(failures, failure.retryAfter()));
  }

  private void readData() {
    try (ProviderConfigs.InUse config = controller.configs.acquire(managed, inputs, call)) {
      Request request = new Request(key.kind().type(), desired(config).config());
      config.provider().lifecycle().validate(Category.DATA_SOURCE, request, call);
      publish(config, config.provider().lifecycle().readData(request, call));
      reporter.report(Phase.OK, Reason.RECONCILE_SUCCESS, "");
    }
  }

  private void publish(ProviderConfigs.InUse config, Value object) {
    status.observed(key.kind().schema(), object);
    status.ready(Reason.AVAILABLE);
    new ConnectionSecret(inputs, managed, status)
        .publish(() -> connectionKeys(config).fill(object));
  }

  private ConnectionKeys connectionKeys(ProviderConfigs.InUse config) {
    Value templates = managed.spec.get("writeConnectionSecretToRef").get("keys");
    boolean needsArguments =
        managed.hasArguments()
            && (templates.isPresent() || !Fields.hasSecretResults(key.kind().schema()));
    return new ConnectionKeys(
        key.kind().schema(),
        templates,
        needsArguments ? desired(config).config() : Value.nullOf(Type.DYNAMIC),
        config.sharedSettings());
  }

  private void reconcile() {
    if (!Adopter.canAdopt(managed)) {
      checkStateIsThere();
    }
    try (ProviderConfigs.InUse config = controller.configs.acquire(managed, inputs, call)) {
      ConfiguredProvider provider = config.provider();
      ObjectHost permissions = permissions(provider);
      if (managed.connectionSecret().isPresent()) {
        connectionKeys(config).check();
      }
      state.guard();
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
        seen = outcome.result().orElseThrow();
        unsettled = history.perpetualDiff.after(outcome);
        changed = reporter.announce(outcome.change(), call.warnings());
      }
      String warnings = permissions.warnings;
      publish(config, seen.state());
      if (history.watch.follow(provider, seen, changed, controller.waker(key))) {
        controller.lookAgain(key);
      }
      if (state.load().filter(ResourceRecord::canDeleteDeposed).isPresent()) {
        follow(reconciler, config);
        retire(reconciler, changed);
      }
      reporter.report(
          unsettled.isEmpty() ? Phase.OK : Phase.UNSETTLED,
          unsettled.isEmpty() ? Reason.RECONCILE_SUCCESS : Reason.UNSETTLED,
          unsettled.orElse(warnings));
    }
  }

  /**
   * The annotation goes before the pass does anything else, so that it cannot excuse a later
   * failure.
   */
  private void untaint() {
    if (managed.annotation(Annotations.UNTAINT).filter("true"::equalsIgnoreCase).isPresent()) {
      state
          .load()
          .filter(record -> state.isHalfMade())
          .ifPresent(record -> state.claim(record.untainted(), "untainted"));
      removeAnnotation(Annotations.UNTAINT);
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
      reconciler.deleteDeposed().plan().steps().forEach(reporter::retired);
      controller.soon(key);
    }
  }

  /** Puts the spec's present protection in force. What is secret in the stored objects stays so. */
  private void follow(Reconciler reconciler, ProviderConfigs.InUse config) {
    reconciler.follow(
        config
            .policy()
            .hiding(state.load().map(record -> record.policy().sensitive()).orElse(Set.of())));
  }

  private ObjectHost permissions(ConfiguredProvider provider) {
    Ownership ownership = new Ownership(managed, provider, state);
    ownership.assume();
    return new ObjectHost(inputs, managed, status, state, ownership, history);
  }

  private DesiredState desired(ProviderConfigs.InUse config) {
    if (desired == null) {
      desired = new Arguments(inputs, key.namespace()).desired(managed, config.policy());
      call.hiding(SecretPaths.texts(desired.policy().sensitive(), desired.config()));
    }
    return desired;
  }

  private Reconciler reconciler(ProviderConfigs.InUse config, ObjectHost permissions) {
    Reconciler reconciler =
        new Reconciler(config.provider(), key.kind().type(), state, permissions, call);
    new Adopter(
            inputs, managed, state, reconciler.adoption(), config.policy(), () -> desired(config))
        .follow();
    checkStateIsThere();
    EarlierState.check(managed, state, reconciler, permissions, () -> desired(config));
    return reconciler;
  }

  private boolean hasLostState() {
    return managed.hadState() && !state.exists();
  }

  private void checkStateIsThere() {
    if (hasLostState()) {
      throw Held.unconditionally(
          Held.Reason.STATE_LOST,
          "This object had an external object, but its state is gone from namespace "
              + controller.scope.home()
              + ". Check the controller's --state-namespace, or restore the state, or set the"
              + " annotation "
              + Annotations.EXTERNAL_NAME
              + " to adopt the external object, or remove the annotation "
              + Annotations.HAS_STATE
              + " to go on as if there were none.");
    }
  }

  private void remove() {
    status.ready(Reason.DELETING);
    history.watch.close();
    // The state stays, so that installing the CRD and the object again carries on where this left
    // off.
    ConnectionSecret connection = new ConnectionSecret(inputs, managed, status);
    boolean uninstalls = controller.installation.isBeingUninstalled(key.kind());
    boolean destroys = !uninstalls && managed.deletesExternalObject();
    boolean hadObject = state.exists();
    if (destroys) {
      destroy();
    }
    if (hadObject || status.connectionSecret().isPresent()) {
      connection.release(destroys);
    }
    if (!uninstalls) {
      if (hadObject) {
        new References(controller, managed).markKept(!destroys);
      }
      if (managed.hadState()) {
        // The annotation is written first, so that a crash after the next step does not look like
        // lost state.
        removeAnnotation(Annotations.HAS_STATE);
      }
      state.delete("");
    }
    cluster.setFinalizer(key, managed.object, ManagedObject.FINALIZER, false);
  }

  private void destroy() {
    if (!Adopter.canAdopt(managed)) {
      checkStateIsThere();
    }
    if (!hasLostState() && state.load().filter(ResourceRecord::holdsAnything).isEmpty()) {
      return;
    }
    new DeletionOrder(controller).check(key);
    try (ProviderConfigs.InUse config = controller.configs.acquire(managed, inputs, call)) {
      Reconciler reconciler = reconciler(config, permissions(config.provider()));
      follow(reconciler, config);
      ResourcePlan made = reconciler.undo().plan();
      if (!made.isEmpty()) {
        reporter.announce(made.last(), call.warnings());
      }
    }
  }

  /** Marks that there is state, and takes away an approval that has been used. */
  private void annotate() {
    if (!managed.hadState() && state.exists() && state.isBound()) {
      try {
        markState(managed.object);
      } catch (KubernetesClientException e) {
        if (e.getCode() != Cluster.CONFLICT) {
          throw e;
        }
        String uid = managed.object.getMetadata().getUid();
        cluster
            .get(key)
            .filter(object -> object.getMetadata().getUid().equals(uid))
            .ifPresent(this::markState);
      }
    }
    if (history.phase.isDone() && managed.annotation(Annotations.APPROVE).isPresent()) {
      removeAnnotation(Annotations.APPROVE);
    }
  }

  /**
   * Fails if the object has changed. Once it is being deleted, another leader may be deleting its
   * state, and the mark would then say that the state is lost.
   */
  private void markState(GenericKubernetesResource object) {
    if (!object.isMarkedForDeletion()) {
      cluster.annotate(key, object, Annotations.HAS_STATE, managed.stateMark());
    }
  }
}
