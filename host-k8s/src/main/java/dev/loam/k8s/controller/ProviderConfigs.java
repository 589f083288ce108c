package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Throttle;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Names;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.state.SavedSettings;
import dev.loam.k8s.state.Secrets;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.record.Policy;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Starts the provider config that an object names, and keeps it from deletion while it is in use.
 */
final class ProviderConfigs implements AutoCloseable {
  private final Cluster cluster;
  private final ControllerSettings settings;
  private final String finalizer;
  private final Scope scope;
  private final SavedSettings saved;
  private final ProviderPool pool;
  private final Map<ObjectKey, Throttle> throttles = new ConcurrentHashMap<>();

  ProviderConfigs(
      Cluster cluster,
      Secrets secrets,
      Scope scope,
      ControllerSettings settings,
      InstantSource clock) {
    pool = new ProviderPool(clock, UUID::randomUUID);
    this.scope = scope;
    saved = new SavedSettings(secrets, scope);
    this.cluster = cluster;
    this.settings = settings;
    // Each shard sees only its own users, so each has its own say.
    finalizer = "loam.dev/in-use-by-" + scope.shard();
  }

  /**
   * An object's running provider, and the policy that it has under that provider's config.
   *
   * @param shared whether the object may put a setting that is not sensitive into its connection
   *     Secret
   */
  record InUse(ConfiguredProvider provider, Policy policy, Predicate<Attribute> shared)
      implements AutoCloseable {
    Value sharedSettings() {
      Schema schema = provider.lifecycle().schema().settings();
      return Fields.toFields(
          schema,
          schema.objectOf(
              setting ->
                  shared.test(setting)
                      ? provider.completeSettings().get(setting.name())
                      : Value.nullOf(setting.type())));
    }

    @Override
    public void close() {
      provider.close();
    }
  }

  /** Starts an object's provider. The caller must close the result. */
  InUse acquire(ManagedObject user, Inputs inputs, Call call) {
    ObjectKey key = user.providerConfig();
    String label = key.kind().name() + " " + key.name();
    Schema schema = key.kind().schema();
    Optional<GenericKubernetesResource> config = inputs.object(key);
    // A tenant writes a namespaced config, and could point it at a server of their own to collect
    // credentials.
    Map<String, String> environment = key.kind().isNamespaced() ? Map.of() : settings.environment();
    List<Attribute> required =
        schema.attributes().stream()
            .filter(Attribute::isRequired)
            .filter(
                setting -> setting.environmentVariable().filter(environment::containsKey).isEmpty())
            .toList();
    boolean needed = user.spec.get("providerConfigRef").isPresent() || !required.isEmpty();
    if (config.isEmpty() && needed) {
      throw Failure.of(
          "No provider config",
          label + " does not exist. Create it, or name another in spec.providerConfigRef.");
    }
    Value spec =
        config
            .map(found -> ManagedObject.section(found, "spec"))
            .orElse(Value.nullOf(Type.DYNAMIC));
    Tenancy.check(user, config, scope, inputs);
    if (config.isPresent() && !config.get().isMarkedForDeletion()) {
      cluster.setFinalizer(key, config.get(), finalizer, true);
    }
    call.throttledBy(throttles.computeIfAbsent(key, any -> new Throttle(settings.rate())));
    try {
      Value resolved =
          saved.resolve(
              user,
              config,
              () -> new Arguments(inputs, key.namespace()).settings(schema, spec.get("settings")));
      required.forEach(setting -> checkGiven(setting, resolved));
      return new InUse(
          pool.acquire(key.toString(), key.kind().provider(), resolved, environment, call),
          user.policy(spec.get("replaceOnDrift").equals(Value.of(true))),
          // Many providers do not mark their secret settings, and a tenant may not be able to read
          // an operator's config.
          setting ->
              key.kind().isNamespaced()
                  || setting.identifiesTarget()
                  || JsonValues.elements(spec.get("sharedSettings"))
                      .contains(Value.of(Names.camelCase(setting.name()))));
    } catch (Failure e) {
      throw e.map(error -> Diagnostic.of("Cannot use " + label, Fields.describe(error)));
    }
  }

  /** Validation would advise an environment variable, which this config may not be able to use. */
  private static void checkGiven(Attribute setting, Value resolved) {
    if (setting.environmentVariable().isPresent() && resolved.get(setting.name()).isNull()) {
      throw Failure.invalid(
          AttributePath.of(setting.name()),
          "is required; set spec.settings." + Fields.name(setting));
    }
  }

  /**
   * Returns false only if an object's config is known to point at another system than a provider.
   */
  boolean mayReach(ManagedObject user, ConfiguredProvider provider, Inputs inputs, Call call) {
    try (InUse config = acquire(user, inputs, call)) {
      return config.provider().hasSameTarget(provider);
    } catch (Failure cannotTell) {
      return true;
    }
  }

  /** Lets a config that is being deleted go, once nothing uses it. */
  void review(ObjectKey key, boolean inUse) {
    Optional<GenericKubernetesResource> config = cluster.get(key);
    if (!inUse && config.map(HasMetadata::isMarkedForDeletion).orElse(true)) {
      saved.drop(key);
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
