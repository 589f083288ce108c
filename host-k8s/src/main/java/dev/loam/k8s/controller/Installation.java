package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;

/** What a controller needs in the cluster before it can work: its CRDs and its namespace. */
final class Installation {
  private static final int FORBIDDEN = 403;
  private final KubernetesClient client;

  Installation(KubernetesClient client) {
    this.client = client;
  }

  boolean isBeingUninstalled(Kind kind) {
    CustomResourceDefinition crd = crd(kind).get();
    return crd == null || crd.isMarkedForDeletion();
  }

  /** Waits until a kind is served, installing its CRD first if asked to. */
  void establish(Kind kind, boolean install) throws InterruptedException {
    CustomResourceDefinition crd = crd(kind).get();
    if (crd != null
        && !Crds.source(kind)
            .equals(crd.getMetadata().getAnnotations().get(Crds.SOURCE_ANNOTATION))) {
      throw Failure.of(
          "Name clash",
          "The CRD "
              + kind.crdName()
              + " exists, and was not made by Loam from "
              + Crds.source(kind)
              + ". Choose another --group-suffix.");
    }
    if (install) {
      client
          .resource(Json.print(Crds.definition(kind)))
          .fieldManager("loam")
          .forceConflicts()
          .serverSideApply();
    } else if (crd == null) {
      throw Failure.of(
          "Missing CRD",
          kind.crdName() + " is not installed. Apply the output of the crds command.");
    }
    for (int tries = 0;
        crd == null
            || crd.getStatus() == null
            || crd.getStatus().getConditions().stream()
                .noneMatch(
                    condition ->
                        condition.getType().equals("Established")
                            && condition.getStatus().equals("True"));
        tries++) {
      if (tries == 300) {
        throw Failure.of(
            "CRD not established",
            kind.crdName()
                + " is not being served. kubectl describe crd says why; another CRD may have one of"
                + " its names.");
      }
      Thread.sleep(100);
      crd = crd(kind).get();
    }
  }

  private Resource<CustomResourceDefinition> crd(Kind kind) {
    return client.apiextensions().v1().customResourceDefinitions().withName(kind.crdName());
  }

  void ensureNamespace(String name) {
    try {
      client
          .namespaces()
          .resource(new NamespaceBuilder().withNewMetadata().withName(name).endMetadata().build())
          .create();
    } catch (KubernetesClientException e) {
      // Under its own RBAC the controller may not make namespaces, and is running in this one.
      if (e.getCode() != Cluster.CONFLICT && e.getCode() != FORBIDDEN) {
        throw e;
      }
    }
  }
}
