package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Throttle;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Kind;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.Policy;
import dev.loam.reconciler.ProviderPool;
import dev.loam.schema.Attribute;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Starts the provider config that an object names, and keeps it from deletion while it is in use.
 */
final class ProviderConfigs implements AutoCloseable {
  private final Cluster cluster;
  private final ControllerSettings settings;
  private final String finalizer;
  private final ProviderPool pool = new ProviderPool();
  private final Map<ObjectKey, Throttle> throttles = new ConcurrentHashMap<>();

  ProviderConfigs(Cluster cluster, Scope scope, ControllerSettings settings) {
    this.cluster = cluster;
    this.settings = settings;
    // Each shard sees only its own users, so each has its own say.
    finalizer = "loam.dev/in-use-by-" + scope.shard();
  }

  /** An object's running provider, and the policy that it has under that provider's config. */
  record InUse(ConfiguredProvider provider, Policy policy) implements AutoCloseable {
    @Override
    public void close() {
      provider.close();
    }
  }

  /** Starts an object's provider. The caller must close the result. */
  InUse acquire(ManagedObject user, Call call) {
    ObjectKey key = user.providerConfig();
    String label = key.kind().name() + " " + key.name();
    Schema schema = key.kind().schema();
    Optional<GenericKubernetesResource> config = cluster.get(key);
    boolean needed =
        user.spec.get("providerConfigRef").isPresent()
            || schema.attributes().stream()
                .anyMatch(
                    setting ->
                        setting.isRequired()
                            && setting
                                .environmentVariable()
                                .filter(settings.environment()::containsKey)
                                .isEmpty());
    if (config.isEmpty() && needed) {
      throw Failure.of(
          "No provider config",
          label + " does not exist. Create it, or name another in spec.providerConfigRef.");
    }
    Value spec =
        config
            .map(found -> ManagedObject.section(found, "spec"))
            .orElse(Value.nullOf(Type.DYNAMIC));
    checkAllowed(key, spec, user);
    if (key.kind().isNamespaced()
        && schema.attributes().stream().noneMatch(Attribute::isRequired)) {
      // Such a provider works with the controller's own powers, whatever a tenant's config says.
      ObjectKey operators = new ObjectKey(key.kind().config(Kind.CLUSTER_CONFIG), "", "default");
      cluster
          .get(operators)
          .ifPresent(found -> checkAllowed(operators, ManagedObject.section(found, "spec"), user));
    }
    if (config.isPresent() && !config.get().isMarkedForDeletion()) {
      cluster.setFinalizer(key, config.get(), finalizer, true);
    }
    call.throttledBy(throttles.computeIfAbsent(key, any -> new Throttle(settings.rate())));
    try {
      // A tenant writes a namespaced config, and could point it at a server of their own to collect
      // credentials.
      return new InUse(
          pool.acquire(
              key.toString(),
              key.kind().provider(),
              new Arguments(cluster, key.namespace()).settings(schema, spec.get("settings")),
              key.kind().isNamespaced() ? Map.of() : settings.environment(),
              call),
          user.policy(spec.get("replaceOnDrift").equals(Value.of(true))));
    } catch (Failure e) {
      throw e.map(error -> Diagnostic.of("Cannot use " + label, Fields.describe(error)));
    }
  }

  /**
   * Returns false only if an object's config is known to point at another system than a provider.
   */
  boolean mayReach(ManagedObject user, ConfiguredProvider provider, Call call) {
    try (InUse config = acquire(user, call)) {
      return config.provider().hasSameTarget(provider);
    } catch (Failure cannotTell) {
      return true;
    }
  }

  private static void checkAllowed(ObjectKey config, Value spec, ManagedObject user) {
    Value allowed = spec.get("allowedNamespaces");
    if (allowed.isPresent() && !allowed.elements().contains(Value.of(user.key.namespace()))) {
      throw Failure.of(
          "Not allowed",
          config.kind().name()
              + " "
              + config.name()
              + " does not list namespace "
              + user.key.namespace()
              + " in its allowedNamespaces.");
    }
  }

  /** Lets a config that is being deleted go, once nothing uses it. */
  void review(ObjectKey key, boolean inUse) {
    Optional<GenericKubernetesResource> config = cluster.get(key);
    if (!inUse && config.map(HasMetadata::isMarkedForDeletion).orElse(true)) {
      config.ifPresent(found -> cluster.setFinalizer(key, found, finalizer, false));
      pool.release(key.toString());
      throttles.remove(key);
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
