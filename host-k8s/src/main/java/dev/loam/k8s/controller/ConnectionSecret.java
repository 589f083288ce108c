package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.ConnectionKeys;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Secrets;
import dev.loam.k8s.state.StateIndex;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The Secret in which an object publishes how to connect to its external object. It has no owner
 * reference, since the garbage collector would take it away while a deletion is still held. The
 * owner goes by name, which a restore keeps.
 */
record ConnectionSecret(Inputs inputs, ManagedObject owner, StatusDraft status) {
  private static final String TYPE = "connection.loam.dev/v1alpha1";

  /** Returns the Secret as it is, and refuses one that is not this object's. */
  Optional<Secret> existing() {
    Optional<Secret> found =
        owner.connectionSecret().flatMap(name -> inputs.secret(owner.key.namespace(), name));
    if (found.filter(secret -> !isOwn(secret)).isPresent()) {
      throw Failure.of(
          "Cannot write the connection Secret",
          "Secret "
              + owner.connectionSecret().orElseThrow()
              + " exists and does not belong to this object. Choose another name.");
    }
    return found;
  }

  private boolean isOwn(Secret secret) {
    return TYPE.equals(secret.getType())
        && owner
            .key
            .toString()
            .equals(secret.getMetadata().getAnnotations().get(StateIndex.OBJECT_ANNOTATION));
  }

  /** Writes the Secret that the spec names, if any, and then deletes one that it named before. */
  void publish(Supplier<Map<String, String>> texts) {
    owner.connectionSecret().ifPresent(name -> write(name, texts.get()));
    status
        .connectionSecret()
        .filter(last -> !owner.connectionSecret().equals(Optional.of(last)))
        .flatMap(this::own)
        .ifPresent(inputs.controller().secrets::delete);
    status.connectionSecret(owner.connectionSecret());
  }

  private void write(String name, Map<String, String> texts) {
    Map<String, String> data = new TreeMap<>();
    texts.forEach(
        (path, text) ->
            data.put(key(path), Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
    Optional<Secret> existing = existing();
    Secret wanted =
        existing
            .map(SecretBuilder::new)
            .orElseGet(SecretBuilder::new)
            .withType(TYPE)
            .withData(data)
            .editOrNewMetadata()
            .withNamespace(owner.key.namespace())
            .withName(name)
            .addToAnnotations(StateIndex.OBJECT_ANNOTATION, owner.key.toString())
            .withOwnerReferences(List.of())
            .endMetadata()
            .build();
    // It may be the only copy of a password, which a protected object needs as long as it lasts.
    ProtectedNamespace namespace =
        new ProtectedNamespace(inputs.controller(), owner.key.namespace());
    if (namespace.protectedObject().isEmpty()
        || (wanted.isMarkedForDeletion() && !namespace.isTerminating())) {
      wanted.removeFinalizer(Secrets.FINALIZER);
    } else if (!wanted.isMarkedForDeletion()) {
      wanted.addFinalizer(Secrets.FINALIZER);
    }
    if (!existing.equals(Optional.of(wanted))) {
      inputs.controller().secrets.write(wanted);
    }
  }

  /** Lets go of the Secret as its object goes, and deletes it if the external object has gone. */
  void release(boolean delete) {
    Secrets secrets = inputs.controller().secrets;
    Stream.of(status.connectionSecret(), owner.connectionSecret())
        .flatMap(Optional::stream)
        .distinct()
        .filter(Cluster::isName)
        .flatMap(name -> own(name).stream())
        .forEach(delete ? secrets::delete : secrets::unguard);
  }

  private Optional<Secret> own(String name) {
    return inputs.secret(owner.key.namespace(), name).filter(this::isOwn);
  }

  private static String key(String path) {
    return ConnectionKeys.KEY.matcher(path).matches()
        ? path
        : path.replaceAll("[^-._a-zA-Z0-9]", "_")
                .substring(0, Math.min(path.codePointCount(0, path.length()), 200))
            + "-"
            + ObjectKey.digest(path).substring(0, 8);
  }
}
