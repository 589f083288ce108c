package dev.loam.k8s.controller;

import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Scope;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps the controller's Role and RoleBinding in a watched namespace for as long as it has objects
 * there. Deleting the namespace would else take away the right to finish them.
 */
final class RoleGuard {
  private static final String FINALIZER = "loam.dev/in-use";

  private final KubernetesClient client;
  private final Scope scope;
  private final Caches caches;
  private final Map<String, Boolean> guarded = new HashMap<>();

  RoleGuard(KubernetesClient client, Scope scope, Caches caches) {
    this.client = client;
    this.scope = scope;
    this.caches = caches;
  }

  synchronized void review(String namespace) {
    if (!scope.namespaces().contains(namespace)) {
      return;
    }
    boolean needed = !caches.isUnused(namespace);
    if (!Objects.equals(guarded.get(namespace), needed)) {
      set(client.rbac().roles().inNamespace(namespace).withName(scope.lease()), needed);
      set(client.rbac().roleBindings().inNamespace(namespace).withName(scope.lease()), needed);
      guarded.put(namespace, needed);
    }
  }

  private static void set(Resource<? extends HasMetadata> resource, boolean present) {
    try {
      HasMetadata object = resource.get();
      if (object != null
          && object.hasFinalizer(FINALIZER) != present
          && !(present && object.isMarkedForDeletion())) {
        resource.patch(
            PatchContext.of(PatchType.JSON_MERGE),
            new JsonObject()
                .put("metadata", Cluster.finalizerPatch(object, FINALIZER, present))
                .toString());
      }
    } catch (KubernetesClientException e) {
      // Under other RBAC than the printed one, the rights do not come from these.
      if (e.getCode() != Cluster.FORBIDDEN) {
        throw e;
      }
    }
  }
}
