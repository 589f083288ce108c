package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Writes;
import dev.loam.reconciler.change.Held;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Deleting a namespace is one request for all that is in it. If an object there is protected, the
 * request is refused whole, since that object may need any of the others.
 */
record ProtectedNamespace(Controller controller, String name) {
  /** Returns one of its objects that has {@code preventDestroy}, if there is any. */
  Optional<ObjectKey> protectedObject() {
    return controller.caches.protectedIn(name);
  }

  void checkMayDestroy() {
    ObjectKey other = protectedObject().orElse(null);
    if (other != null && isTerminating()) {
      throw Held.unconditionally(
          Held.Reason.PROTECTED,
          "Its namespace is being deleted, and "
              + other.kind().name()
              + " "
              + other.name()
              + " in it is protected, so nothing there is destroyed. Turn off that object's"
              + " preventDestroy, or take Delete out of its managementPolicies.");
    }
  }

  /**
   * The controller may not read Namespaces. So it asks whether a Secret could be created, which a
   * namespace refuses while it is being deleted.
   */
  boolean isTerminating() {
    try {
      Writes.send(
          controller.cluster.client,
          "POST",
          "api/v1/namespaces/" + Cluster.checkedName(name) + "/secrets?dryRun=All",
          "json",
          "{\"metadata\": {\"generateName\": \"loam-\"}}");
      return false;
    } catch (KubernetesClientException e) {
      if (e.getCode() >= 500 || e.getStatus() == null || e.getCode() == 429) {
        throw e;
      }
      // Any other refusal, such as a quota's, comes after the check of the namespace.
      return Stream.ofNullable(e.getStatus().getDetails())
          .flatMap(details -> details.getCauses().stream())
          .anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
    }
  }
}
