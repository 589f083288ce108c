package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a controller needs in the cluster before it can work: its CRDs and its namespace. */
public final class Installation {
  private static final Logger LOG = LoggerFactory.getLogger(Installation.class);
  private static final int BAD_REQUEST = 400;
  private static final int UNAUTHORIZED = 401;

  private final KubernetesClient client;

  public Installation(KubernetesClient client) {
    this.client = client;
  }

  public boolean isBeingUninstalled(Kind kind) {
    CustomResourceDefinition crd = crd(kind).get();
    return crd == null || crd.isMarkedForDeletion();
  }

  /**
   * Returns the kinds that are served, installing their CRDs first if asked to. One that is refused
   * stops only itself, or as a provider config its provider's kinds.
   */
  public List<Kind> establish(List<Kind> kinds, boolean install) throws InterruptedException {
    List<Kind> served = new ArrayList<>();
    List<Diagnostic> errors = new ArrayList<>();
    Set<String> brokenGroups = new HashSet<>();
    for (Kind wanted : kinds) {
      try {
        Kind kind = asInstalled(wanted);
        establish(kind, install);
        served.add(kind);
        continue;
      } catch (Failure e) {
        errors.addAll(e.errors());
      } catch (KubernetesClientException e) {
        // No answer, or a refused login, would be the same for every kind.
        if (e.getCode() < BAD_REQUEST || e.getCode() == UNAUTHORIZED) {
          throw e;
        }
        errors.add(Diagnostic.of("Cannot install " + wanted.crdName(), Cluster.describe(e)));
      }
      if (!wanted.isResource()) {
        brokenGroups.add(wanted.group());
      }
    }
    served.removeIf(kind -> brokenGroups.contains(kind.group()));
    if (served.stream().noneMatch(Kind::isResource)) {
      throw Failure.of(errors);
    }
    errors.forEach(
        error ->
            LOG.error("{} That kind is not served until the controller is started again.", error));
    return served;
  }

  /** A CRD cannot be renamed, and deleting it would delete its objects. */
  private Kind asInstalled(Kind kind) {
    Kind regular = kind.withRegularPlural();
    CustomResourceDefinition crd = regular.equals(kind) ? null : crd(regular).get();
    return crd != null && crd.getSpec().getNames().getKind().equals(kind.name()) ? regular : kind;
  }

  private void establish(Kind kind, boolean install) throws InterruptedException {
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
      Value definition = Crds.definition(kind);
      Crds.reduction(definition).ifPresent(how -> LOG.warn("{}: {}", kind, how));
      client
          .resource(Json.print(definition))
          .fieldManager("loam")
          .forceConflicts()
          .serverSideApply();
    } else if (crd == null) {
      throw Failure.of(
          "Missing CRD",
          kind.crdName()
              + " is not installed. Run: loam k8s crds --providers PATH | kubectl apply"
              + " --server-side -f -");
    }
    for (int tries = 0; crd == null || !isEstablished(crd); tries++) {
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

  /** The API server gives a new CRD {@code conditions: null}, until it has accepted its names. */
  static boolean isEstablished(CustomResourceDefinition crd) {
    return crd.getStatus() != null
        && crd.getStatus().getConditions() != null
        && crd.getStatus().getConditions().stream()
            .anyMatch(
                condition ->
                    condition.getType().equals("Established")
                        && condition.getStatus().equals("True"));
  }

  private Resource<CustomResourceDefinition> crd(Kind kind) {
    return client.apiextensions().v1().customResourceDefinitions().withName(kind.crdName());
  }

  public void ensureNamespace(String name) {
    try {
      client
          .namespaces()
          .resource(new NamespaceBuilder().withNewMetadata().withName(name).endMetadata().build())
          .create();
    } catch (KubernetesClientException e) {
      // Under its own RBAC the controller may not make namespaces, and is running in this one.
      if (e.getCode() != Cluster.CONFLICT && e.getCode() != Cluster.FORBIDDEN) {
        throw e;
      }
    }
  }
}
