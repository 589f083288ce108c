package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Optional;

/**
 * Reads what one pass needs of other objects. A routine poll takes them from the caches, and so
 * makes no request. After an edit they come from the server, since a config or a Secret may have
 * been applied together with the object, and its watch may be behind.
 */
record Inputs(Controller controller, boolean fresh) {
  Optional<GenericKubernetesResource> object(ObjectKey key) {
    return fresh
        ? controller.cluster.get(key)
        : controller.cluster.get(key, controller.caches.cached(key));
  }

  Optional<Secret> secret(String namespace, String name) {
    return controller.secrets.get(namespace, name, fresh);
  }
}
