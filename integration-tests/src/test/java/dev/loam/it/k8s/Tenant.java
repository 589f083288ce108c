package dev.loam.it.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A namespace with a provider config for a lab, and short ways to write and watch its objects. */
final class Tenant {
  final Installation installation;
  final KubernetesClient client;
  final String namespace;
  final Lab lab;

  Tenant(Installation installation, Lab lab) {
    this(installation, lab, installation.cluster.newNamespace());
  }

  Tenant(Installation installation, Lab lab, String namespace) {
    this.installation = installation;
    this.lab = lab;
    client = installation.cluster.client();
    this.namespace = namespace;
    Waits.until(
        () ->
            apply(
                "ProviderConfig",
                "lab",
                "{}",
                "{settings: {directory: '" + lab.directory() + "'}}"));
  }

  Resource<? extends HasMetadata> apply(String kind, String name, String annotations, String spec) {
    var resource =
        client.resource(
            "apiVersion: %s/v1alpha1\nkind: %s\nmetadata: {name: %s, namespace: %s, annotations: %s}\nspec: %s"
                .formatted(
                    installation.group(),
                    kind,
                    name,
                    kind.startsWith("Cluster") ? "null" : namespace,
                    annotations,
                    spec));
    resource.forceConflicts().serverSideApply();
    return resource;
  }

  /** Applies an object that uses this tenant's config. */
  Handle object(String kind, String name, String spec) {
    return object(kind, name, "{}", spec);
  }

  Handle object(String kind, String name, String annotations, String spec) {
    apply(
        kind,
        name,
        annotations,
        "{"
            + (spec.contains("providerConfigRef")
                ? ""
                : "providerConfigRef: {kind: ProviderConfig, name: lab}, ")
            + spec
            + "}");
    return new Handle(kind, name);
  }

  Handle thing(String name, String spec) {
    return object("Thing", name, spec);
  }

  void secret(String name, String value) {
    client
        .resource(
            "apiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: %s}\nstringData: {value: %s}"
                .formatted(name, namespace, value))
        .forceConflicts()
        .serverSideApply();
  }

  Optional<String> secretValue(String name, String key) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get())
        .map(secret -> secret.getData().get(key))
        .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8));
  }

  String events() {
    return client.v1().events().inNamespace(namespace).list().getItems().stream()
        .map(event -> event.getReason() + ": " + event.getMessage())
        .collect(joining("\n"));
  }

  void awaitPolls(String name) {
    int before = lab.calls("read " + name).size();
    Waits.until(() -> assertThat(lab.calls("read " + name).size()).isGreaterThan(before + 2));
  }

  final class Handle {
    private final String kind;
    private final String name;

    Handle(String kind, String name) {
      this.kind = kind;
      this.name = name;
    }

    Resource<GenericKubernetesResource> resource() {
      return client
          .genericKubernetesResources(installation.group() + "/v1alpha1", kind)
          .inNamespace(namespace)
          .withName(name);
    }

    Value status() {
      return Value.fromJava(resource().get().getAdditionalProperties().get("status"));
    }

    /**
     * Waits for a condition about the latest spec, written as "Status Reason message", to have some
     * text in it.
     */
    Handle await(String type, String text) {
      Waits.until(
          () -> {
            Value generation = Value.of(resource().get().getMetadata().getGeneration());
            assertThat(
                    status().get("conditions").elements().stream()
                        .filter(
                            condition ->
                                condition.get("type").asString().equals(type)
                                    && condition.get("observedGeneration").equals(generation))
                        .map(
                            condition ->
                                condition.get("status").asString()
                                    + " "
                                    + condition.get("reason").asString()
                                    + " "
                                    + condition.get("message")))
                .singleElement()
                .asString()
                .contains(text);
          });
      return this;
    }

    /** Returns what kstatus, and so Flux, makes of it. */
    String kstatus() {
      GenericKubernetesResource object = resource().get();
      Value status = Value.fromJava(object.getAdditionalProperties().get("status"));
      if (object.isMarkedForDeletion()) {
        return "Terminating";
      }
      if (status.get("observedGeneration").isPresent()
          && !status
              .get("observedGeneration")
              .equals(Value.of(object.getMetadata().getGeneration()))) {
        return "InProgress";
      }
      List<String> holding =
          JsonValues.elements(status.get("conditions")).stream()
              .filter(condition -> condition.get("status").equals(Value.of("True")))
              .map(condition -> condition.get("type").asString())
              .toList();
      return holding.contains("Reconciling")
          ? "InProgress"
          : holding.contains("Stalled") ? "Failed" : "Current";
    }

    /**
     * Has it vanish as when someone clears its finalizer, which a paused object does not get back.
     */
    void vanish() {
      annotate("paused", "true")
          .refused("ReconcilePaused")
          .patch("{'metadata':{'finalizers':null}}")
          .delete()
          .awaitGone();
    }

    Handle synced() {
      return await("Synced", "True ReconcileSuccess").await("Ready", "True Available");
    }

    Handle refused(String text) {
      return await("Synced", text).await("Synced", "False ");
    }

    Handle patch(String json) {
      resource().patch(PatchContext.of(PatchType.JSON_MERGE), json.replace('\'', '"'));
      return this;
    }

    Handle annotate(String key, String value) {
      return patch(
          "{'metadata':{'annotations':{'loam.dev/"
              + key
              + "':"
              + (value == null ? "null" : "'" + value + "'")
              + "}}}");
    }

    Handle approve() {
      return annotate("approve", status().get("pendingChange").get("token").asString());
    }

    Handle delete() {
      resource().delete();
      return this;
    }

    void awaitGone() {
      Waits.until(() -> assertThat(resource().get()).isNull());
    }
  }
}
