package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Resource;
import dev.loam.api.Secret;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is installed, and how installations share a cluster. */
class InstallationIT {
  @Test
  void aShardKeepsItsNameWhateverTheProvidersVersion() {
    for (String version : List.of("> 1.0", "> 2.0")) {
      assertThat(
              new InJvm(
                      List.of(),
                      Map.of(),
                      "k8s",
                      "manifests",
                      "--image=example.com/a",
                      "--providers",
                      Built.goMirror(),
                      "--use=hashicorp/random@" + version,
                      "--kinds=random_pet")
                  .expect(0))
          .contains("--shard=random-23d28142");
    }
  }

  @TempDir Path directory;

  private static InJvm crds(Provider provider, Object... options) {
    return new InJvm(InJvm.of(provider), Map.of(), "k8s", "crds", List.of(options));
  }

  @Test
  void onlyTheKindsAskedForAreDefined() {
    assertThat(crds(new LabProvider(), "--kinds=Keyed,lab_named").expect(0))
        .contains("keyeds.lab.loam.dev", "nameds.lab.loam.dev", "providerconfigs.lab.loam.dev")
        .doesNotContain("things");
    assertThat(crds(new LabProvider(), "--kinds=Thng").expect(1)).contains("Did you mean Thing?");
  }

  record Clashing(Secret<String> key, String keySecretRef) {}

  abstract static class Clashes implements Resource<Clashing, None> {}

  @ParameterizedTest
  @CsvSource({
    "provider_config,clash_provider_config and Loam's own ProviderConfig would both be called",
    "fine,would both be the field keySecretRef"
  })
  void aNameClashIsReported(String type, String message) {
    assertThat(
            crds(new AdHoc("clash", registry -> registry.resource(type, Clashes.class, () -> null)))
                .expect(1))
        .contains(message);
  }

  @Test
  void shardsDivideObjectsByNamespaceAndLabelAndDeletingACrdDestroysNothing() {
    Installation installation = new Installation();
    List<Object> labelled = installation.install("red", "--selector=team=red");
    Tenant first = new Tenant(installation, new Lab(directory.resolve("first")));
    Tenant second = new Tenant(installation, new Lab(directory.resolve("second")));
    try (InJvm byLabel = new InJvm(installation.providers, Map.of(), labelled, "--poll=200ms");
        InJvm byNamespace =
            new InJvm(
                installation.providers,
                Map.of(),
                installation.install("own", "--watch-namespaces=" + second.namespace))) {
      first.thing("plain", "forProvider: {name: plain}");
      first
          .thing("red", "forProvider: {name: red}")
          .patch("{'metadata':{'labels':{'team':'red'}}}")
          .synced();
      second.thing("a", "forProvider: {name: a}").synced();
      first.awaitPolls("red");
      assertThat(first.lab.names()).containsExactly("red");

      installation
          .cluster
          .kubectl("delete", "crd", "things." + installation.group(), "--timeout=90s")
          .expect(0);
      assertThat(first.lab.names()).containsExactly("red");
      assertThat(second.lab.names()).containsExactly("a");
      assertThat(installation.states()).hasSize(2);
    }
  }

  @Test
  void underARateLimitAnEditIsServedAheadOfTheBacklogOfPolls() {
    Installation installation = new Installation();
    List<Object> run = installation.install("all");
    Tenant tenant = new Tenant(installation, new Lab(directory));
    try (InJvm unlimited = new InJvm(installation.providers, Map.of(), run)) {
      IntStream.range(0, 60)
          .mapToObj(i -> tenant.thing("t" + i, "forProvider: {name: t" + i + "}"))
          .toList()
          .forEach(Tenant.Handle::synced);
    }
    int before = tenant.lab.calls("read").size();
    try (InJvm limited =
        new InJvm(installation.providers, Map.of(), run, "--rate=2", "--drain=0s")) {
      Waits.until(() -> assertThat(tenant.lab.calls("read").size()).isGreaterThan(before));
      tenant.thing("new", "forProvider: {name: new}").synced();
      assertThat(tenant.lab.calls("read").size() - before).isLessThan(45);
    }
  }

  @Test
  void theDeploymentMeetsTheRestrictedPodSecurityStandard() {
    Kubernetes cluster = Kubernetes.shared();
    String home = cluster.newNamespace();
    cluster
        .kubectl("label", "namespace", home, "pod-security.kubernetes.io/warn=restricted")
        .expect(0);
    String manifests =
        new InJvm(
                InJvm.of(new LabProvider()),
                Map.of(),
                "k8s",
                "manifests",
                "--image=example.com/lab",
                "--state-namespace=" + home,
                "--group-suffix=restricted.test",
                "--shard=restricted")
            .expect(0);
    cluster.apply(manifests, "--warnings-as-errors").expect(0);
    for (String power :
        List.of(
            "delete rolebindings -n default",
            "create customresourcedefinitions",
            "update things.lab.restricted.test")) {
      assertThat(
              cluster
                  .kubectl(
                      "auth",
                      "can-i",
                      List.of(power.split(" ", -1)),
                      "--as=system:serviceaccount:" + home + ":loam-restricted")
                  .expect(1)
                  .out())
          .startsWith("no");
    }
  }
}
