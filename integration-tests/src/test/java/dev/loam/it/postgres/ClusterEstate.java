package dev.loam.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Provider;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Names;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.it.postgres.Estate.Entry;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** An estate under the controller, in which every replacement is allowed by its spec. */
final class ClusterEstate implements Estate {
  private static final Pattern APPROVAL = Pattern.compile("loam\\.dev/approve=[0-9a-f,]+");

  private final Kubernetes cluster = Kubernetes.shared();
  private final String namespace = cluster.newNamespace();
  private final Provider provider;
  private final String group;
  private final InJvm controller;

  ClusterEstate(Provider provider) {
    this.provider = provider;
    group = provider.prefix + ".estate.test";
    controller =
        new InJvm(
            List.of(),
            Map.of(),
            cluster.controllerFor(namespace),
            "--providers",
            provider.path(),
            "--group-suffix=estate.test",
            "--poll=1s",
            "--kinds=" + provider.prefix + "_database," + provider.prefix + "_role");
    apply(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Secret",
            "metadata",
            Map.of("name", "admin"),
            "stringData",
            Map.of("password", Postgres.PASSWORD)));
    Waits.until(
        () ->
            assertThat(cluster.client().leases().inNamespace(namespace).list().getItems())
                .as(controller::output)
                .isNotEmpty());
  }

  @Override
  public void connectTo(int port) {
    apply(
        "ProviderConfig",
        "main",
        Map.of(),
        Map.of(
            "settings",
            Map.of(
                "host",
                "127.0.0.1",
                "port",
                port,
                "username",
                "admin",
                "passwordSecretRef",
                Map.of("name", "admin", "key", "password"),
                Names.camelCase(provider.sslSetting),
                "disable")));
  }

  @Override
  public void declare(Entry entry) {
    Map<String, Object> fields = new TreeMap<>();
    entry.arguments().forEach((name, value) -> fields.put(Names.camelCase(name), value));
    apply(
        Names.pascalCase(entry.kind()),
        entry.name(),
        entry.importId().isEmpty() ? Map.of() : Map.of("loam.dev/external-name", entry.importId()),
        Map.of(
            "providerConfigRef",
            Map.of("kind", "ProviderConfig", "name", "main"),
            "replacementPolicy",
            "DeleteFirst",
            "preventDestroy",
            entry.protect(),
            "forProvider",
            fields));
  }

  private void apply(
      String kind, String name, Map<String, String> annotations, Map<String, Object> spec) {
    apply(
        Map.of(
            "apiVersion",
            group + "/v1alpha1",
            "kind",
            kind,
            "metadata",
            Map.of("name", name, "annotations", annotations),
            "spec",
            spec));
  }

  private void apply(Map<String, Object> object) {
    cluster
        .client()
        .resource(Json.print(Value.fromJava(object)))
        .inNamespace(namespace)
        .forceConflicts()
        .serverSideApply();
  }

  @Override
  public void remove(Entry entry) {
    resource(entry).delete();
  }

  @Override
  public void expectConverged(Entry entry) {
    Waits.until(() -> assertThat(synced(entry).toString()).contains("ReconcileSuccess"));
  }

  @Override
  public void expectGone(Entry entry) {
    Waits.until(() -> assertThat(resource(entry).get()).isNull());
  }

  @Override
  public String expectHeld(Entry entry, String text) {
    AtomicReference<Value> condition = new AtomicReference<>();
    Waits.until(
        () -> {
          condition.set(synced(entry));
          assertThat(condition.get().get("message").asString()).contains(text);
        });
    assertThat(condition.get().get("reason").asString()).doesNotStartWith("Reconcile");
    return condition.get().get("message").asString();
  }

  @Override
  public void approve(Entry entry) {
    String annotation =
        APPROVAL
            .matcher(synced(entry).get("message").asString())
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    cluster
        .kubectl(
            "annotate",
            "--overwrite",
            "-n",
            namespace,
            entry.kind() + "s." + group,
            entry.name(),
            annotation)
        .expect(0);
  }

  private Resource<GenericKubernetesResource> resource(Entry entry) {
    return cluster
        .client()
        .genericKubernetesResources(group + "/v1alpha1", Names.pascalCase(entry.kind()))
        .inNamespace(namespace)
        .withName(entry.name());
  }

  /** Returns the Synced condition, which must be about the latest spec. */
  private Value synced(Entry entry) {
    GenericKubernetesResource object = resource(entry).get();
    return Value.fromJava(object.getAdditionalProperties().get("status"))
        .get("conditions")
        .elements()
        .stream()
        .filter(condition -> condition.get("type").asString().equals("Synced"))
        .filter(
            condition ->
                condition
                    .get("observedGeneration")
                    .equals(Value.of(object.getMetadata().getGeneration())))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    controller.close();
  }
}
