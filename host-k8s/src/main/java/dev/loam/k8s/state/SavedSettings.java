package dev.loam.k8s.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps a copy of each provider config's settings that come from Secrets, for deletions alone. A
 * prune, or the deletion of a namespace, takes those Secrets away in any order, and a finalizer on
 * them would block their rotation.
 */
public final class SavedSettings {
  private static final String KEY = "settings.json";
  private static final String SOURCE = "source";

  private final Secrets secrets;
  private final Scope scope;

  public SavedSettings(Secrets secrets, Scope scope) {
    this.secrets = secrets;
    this.scope = scope;
  }

  /**
   * Returns the settings of an object's config. If they cannot be resolved and the object is being
   * deleted, the copy stands in.
   */
  public Value resolve(
      ManagedObject user, Optional<GenericKubernetesResource> config, Supplier<Value> resolver) {
    ObjectKey key = user.providerConfig();
    Value written =
        config
            .map(found -> ManagedObject.section(found, "spec").get("settings"))
            .orElse(Value.nullOf(Type.DYNAMIC));
    if (ManagedObject.secretsIn(written, key.namespace()).isEmpty()) {
      return resolver.get();
    }
    // Old credentials are never sent to where an edited config points.
    String source =
        encode(
            ObjectKey.digest(
                config.orElseThrow().getMetadata().getUid() + Canonical.text(written)));
    Value settings;
    try {
      settings = resolver.get();
    } catch (Failure e) {
      return copy(key)
          .filter(
              copy ->
                  user.object.isMarkedForDeletion() && source.equals(copy.getData().get(SOURCE)))
          .map(
              copy ->
                  Configs.conform(
                      key.kind().schema(),
                      Json.parse(Base64.getDecoder().decode(copy.getData().get(KEY)))))
          .orElseThrow(() -> e);
    }
    save(key, Map.of(SOURCE, source, KEY, encode(Json.print(settings))));
    return settings;
  }

  private synchronized void save(ObjectKey key, Map<String, String> data) {
    Optional<Secret> copy = copy(key);
    if (!copy.map(Secret::getData).equals(Optional.of(data))) {
      secrets.write(
          copy.map(SecretBuilder::new)
              .orElseGet(SecretBuilder::new)
              .withType(Secrets.PRIVATE_TYPES + "settings")
              .withData(data)
              .editOrNewMetadata()
              .withNamespace(scope.home())
              .withName(name(key))
              .addToAnnotations(StateIndex.OBJECT_ANNOTATION, key.toString())
              .endMetadata()
              .build());
    }
  }

  public void drop(ObjectKey key) {
    copy(key).ifPresent(secrets::delete);
  }

  private Optional<Secret> copy(ObjectKey key) {
    return secrets.get(scope.home(), name(key), false);
  }

  private String name(ObjectKey key) {
    return "loam-settings-" + ObjectKey.digest(scope.shard() + "/" + key);
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
