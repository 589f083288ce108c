package dev.loam.it.k8s;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.bridge.PluginFinder;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Terraform;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Unchanged provider binaries under the controller. The cloud provider gives only its schemas, and
 * is never configured.
 */
class BridgedKindsIT {
  @TempDir Path directory;
  private final Kubernetes cluster = Kubernetes.shared();
  private final String namespace = cluster.newNamespace();

  private String get(String kind, String path) {
    return cluster
        .kubectl("get", kind + ".bridged.test", "it", "-n", namespace, "-o=jsonpath=" + path)
        .expect(0)
        .out();
  }

  private void apply(String seed, int days) {
    cluster
        .apply(
            Stream.of(
                    "random Integer {replacementPolicy: DeleteFirst, forProvider: {min: 1, max:"
                        + " 1000000, seed: "
                        + seed
                        + "}}",
                    "time Offset {forProvider: {baseRfc3339: '2030-01-31T12:00:00Z', offsetDays: "
                        + days
                        + "}}",
                    "tls PrivateKey {forProvider: {algorithm: ED25519}, writeConnectionSecretToRef:"
                        + " {name: key}}",
                    "null Resource {replacementPolicy: DeleteFirst, references: [{to: triggers.at,"
                        + " from: {apiVersion: time.bridged.test/v1alpha1, kind: Offset, name: it,"
                        + " field: rfc3339}}]}",
                    "local File {replacementPolicy: DeleteFirst, forProvider: {filename: '"
                        + directory.resolve("note")
                        + "'}, references: [{to: content, from: {apiVersion:"
                        + " random.bridged.test/v1alpha1, kind: Integer, name: it, field:"
                        + " result}}]}")
                .map(line -> line.split(" ", 3))
                .map(
                    part ->
                        "apiVersion: "
                            + part[0]
                            + ".bridged.test/v1alpha1\nkind: "
                            + part[1]
                            + "\nmetadata: {name: it}\nspec: "
                            + part[2])
                .collect(joining("\n---\n")),
            "-n",
            namespace)
        .expect(0);
  }

  @Test
  void fiveProvidersGiveTerraformsResultsThroughTheirWholeLife() {
    Terraform terraform =
        Terraform.withGoProviders(
            directory.resolve("terraform"),
            "resource \"random_integer\" \"seeded\" {\n"
                + " for_each = toset([\"one\"])\n"
                + " min = 1\n"
                + " max = 1000000\n"
                + " seed = each.key\n"
                + "}");
    terraform.apply().expect(0);
    String expected = terraform.attributes("seeded").get("result").toString();
    try (InJvm controller =
        new InJvm(
            List.of(),
            Map.of(),
            "k8s",
            "run",
            "--kubeconfig",
            cluster.admin(),
            "--providers",
            Built.goMirror(),
            "--group-suffix=bridged.test",
            "--state-namespace",
            namespace,
            "--watch-namespaces=" + namespace,
            "--poll=500ms",
            "--kinds=random_integer,time_offset,tls_private_key,null_resource,local_file")) {
      Waits.until(
          () ->
              assertThat(cluster.client().leases().inNamespace(namespace).list().getItems())
                  .as(controller::output)
                  .isNotEmpty());
      apply("one", 1);
      Waits.until(() -> assertThat(directory.resolve("note")).hasContent(expected));
      Waits.until(
          () ->
              assertThat(get("privatekeys.tls", "{.status.atProvider}"))
                  .contains("PUBLIC KEY")
                  .doesNotContain("PRIVATE KEY"));
      assertThat(cluster.client().secrets().inNamespace(namespace).withName("key").get().getData())
          .containsKey("privateKeyPem");
      assertThat(get("integers.random", "{.status.atProvider}")).contains("\"result\":" + expected);

      Io.write(directory.resolve("note"), "tampered");
      Waits.until(() -> assertThat(directory.resolve("note")).hasContent(expected));
      apply("two", 2);
      Waits.until(
          () ->
              assertThat(get("resources.null", "{.status.atProvider.triggers.at}"))
                  .isEqualTo("2030-02-02T12:00:00Z"));
      Waits.until(
          () ->
              assertThat(Io.read(directory.resolve("note")))
                  .isNotEqualTo(expected)
                  .isEqualTo(get("integers.random", "{.status.atProvider.result}")));

      cluster
          .kubectl(
              "delete",
              Stream.of(
                      "integers.random",
                      "offsets.time",
                      "privatekeys.tls",
                      "resources.null",
                      "files.local")
                  .map(kind -> kind + ".bridged.test")
                  .collect(joining(",")),
              "--all",
              "-n",
              namespace,
              "--timeout=90s")
          .expect(0);
      assertThat(directory.resolve("note")).doesNotExist();
    }
  }

  @Test
  void theApiServerAcceptsAVeryLargeKindAndAnObjectOfIt() {
    cluster
        .apply(
            new InJvm(
                    List.of(),
                    Map.of(),
                    "k8s",
                    "crds",
                    "--providers",
                    Built.goProvider("google"),
                    "--kinds=google_container_cluster")
                .expect(0))
        .expect(0);
    Waits.until(
        () ->
            cluster
                .apply(
                    """
                    apiVersion: google.loam.dev/v1alpha1
                    kind: ContainerCluster
                    metadata: {name: it}
                    spec:
                      forProvider:
                        name: it
                        initialNodeCount: 1
                        nodeConfig: [{machineType: e2-small, labels: {team_name: a}}]
                    """,
                    "-n",
                    namespace)
                .expect(0));
    assertThat(
            cluster
                .kubectl(
                    "get",
                    "containerclusters.google.loam.dev",
                    "it",
                    "-n",
                    namespace,
                    "-o=jsonpath={.spec.forProvider.nodeConfig[0].labels}")
                .expect(0)
                .out())
        .isEqualTo("{\"team_name\":\"a\"}");
    cluster.kubectl("delete", "crd", "containerclusters.google.loam.dev").expect(0);
  }

  static Stream<String> cloudProviders() {
    return LongRun.ON ? Stream.of("google", "aws", "azurerm") : Stream.of("google");
  }

  /**
   * The long run takes every kind, and the short one each hundredth and the longest names. A dry
   * run would not reach etcd's limit.
   */
  @ParameterizedTest
  @MethodSource("cloudProviders")
  void theCrdsOfAVeryLargeProviderAreCreated(String provider) {
    ProviderSource source =
        new PluginFinder()
            .find(provider.equals("google") ? Built.goMirror() : Built.cloudMirror()).stream()
                .filter(found -> found.name().equals(provider))
                .findFirst()
                .orElseThrow();
    // In a group of its own, since another test installs some of them.
    List<Kind> kinds = Kind.of(List.of(source), "large.test", List.of());
    assertThat(kinds).hasSizeGreaterThan(1000);
    assertThat(
            IntStream.range(0, kinds.size())
                .filter(i -> LongRun.ON || i % 100 == 0 || kinds.get(i).type().length() > 70)
                .mapToObj(kinds::get)
                .flatMap(kind -> refusal(kind).stream()))
        .isEmpty();
  }

  private Optional<String> refusal(Kind kind) {
    try {
      var crd = cluster.client().resource(Json.print(Crds.definition(kind)));
      crd.create();
      crd.delete();
      return Optional.empty();
    } catch (KubernetesClientException | Failure e) {
      return Optional.of(kind.type() + ": " + e.getMessage());
    }
  }
}
