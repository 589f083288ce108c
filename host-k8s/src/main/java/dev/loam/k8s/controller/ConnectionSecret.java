package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.kind.Fields;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Publishes an object's sensitive results in a Secret that it owns. */
final class ConnectionSecret {
  private static final String TYPE = "connection.loam.dev/v1alpha1";
  private static final String OWNER_ANNOTATION = "loam.dev/object";
  private static final Pattern KEY = Pattern.compile("[-._a-zA-Z0-9]{1,253}");

  private ConnectionSecret() {}

  /**
   * Returns the Secret as it is, and refuses one that is not this object's. The owner goes by name,
   * which a restore keeps.
   */
  static Optional<Secret> existing(Cluster cluster, ManagedObject owner) {
    Optional<Secret> found =
        name(owner).flatMap(name -> cluster.secret(owner.key.namespace(), name));
    if (found
        .filter(
            secret ->
                !TYPE.equals(secret.getType())
                    || !owner
                        .key
                        .toString()
                        .equals(secret.getMetadata().getAnnotations().get(OWNER_ANNOTATION)))
        .isPresent()) {
      throw Failure.of(
          "Cannot write the connection Secret",
          "Secret "
              + name(owner).orElseThrow()
              + " exists and does not belong to this object. Choose another name.");
    }
    return found;
  }

  static void publish(Cluster cluster, ManagedObject owner, Value state) {
    if (name(owner).isEmpty()) {
      return;
    }
    Map<String, String> data = new TreeMap<>();
    Fields.secretResults(owner.key.kind().schema(), state)
        .forEach(
            (path, value) -> {
              put(data, path, value);
              if (value.hasEntries()) {
                value.entries().forEach((key, entry) -> put(data, path + "." + key, entry));
              }
            });
    Optional<Secret> existing = existing(cluster, owner);
    Secret wanted =
        existing
            .map(SecretBuilder::new)
            .orElseGet(SecretBuilder::new)
            .withType(TYPE)
            .withData(data)
            .editOrNewMetadata()
            .withNamespace(owner.key.namespace())
            .withName(name(owner).get())
            .addToAnnotations(OWNER_ANNOTATION, owner.key.toString())
            .withOwnerReferences(
                new OwnerReferenceBuilder()
                    .withApiVersion(owner.object.getApiVersion())
                    .withKind(owner.object.getKind())
                    .withName(owner.key.name())
                    .withUid(owner.object.getMetadata().getUid())
                    .withController(true)
                    .build())
            .endMetadata()
            .build();
    if (existing.isEmpty()) {
      cluster.client.resource(wanted).create();
    } else if (!existing.get().equals(wanted)) {
      cluster.client.resource(wanted).update();
    }
  }

  private static Optional<String> name(ManagedObject owner) {
    return Optional.of(owner.spec.get("writeConnectionSecretToRef").get("name"))
        .filter(Value::isPresent)
        .map(Value::asString);
  }

  private static void put(Map<String, String> data, String path, Value value) {
    if (value.isPresent()) {
      String key =
          KEY.matcher(path).matches()
              ? path
              : path.replaceAll("[^-._a-zA-Z0-9]", "_")
                      .substring(0, Math.min(path.codePointCount(0, path.length()), 200))
                  + "-"
                  + ObjectKey.digest(path).substring(0, 8);
      data.put(key, Base64.getEncoder().encodeToString(JsonValues.bare(value).getBytes(UTF_8)));
    }
  }
}
