package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Stable;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Kubernetes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Handle;

/**
 * What happens to a controller itself: its rights, its credentials, its Lease and its manifests.
 */
class OperatingIT {
  @TempDir Path directory;

  private final Kubernetes cluster = Kubernetes.shared();

  private static InJvm run(Installation installation, List<Object> arguments) {
    return new InJvm(
        installation.providers, Map.of(), arguments, "--poll=200ms", "--lease-duration=3s");
  }

  private static Path kubeconfigOf(List<Object> arguments) {
    return Path.of(arguments.get(3).toString().split("=", 2)[1]);
  }

  @Test
  void anIdlePollAsksTheApiServerForNothing() {
    Installation installation = new Installation();
    List<Object> arguments = installation.install("all");
    Tenant tenant = new Tenant(installation, new Lab(directory));
    tenant.secret("in", "value");
    tenant.apply(
        "ProviderConfig",
        "lab",
        "{}",
        "{settings: {directory: '" + directory + "', apiKeySecretRef: {name: in, key: value}}}");
    try (InJvm unused = run(installation, arguments)) {
      tenant.thing("a", "forProvider: {name: a}").synced();
      var user =
          tenant
              .thing(
                  "b",
                  "forProvider: {name: b, secretSecretRef: {name: in, key: value}},"
                      + " writeConnectionSecretToRef: {name: out}, references: [{to: size, from:"
                      + " {kind: Thing, name: a, field: size}}]")
              .synced();
      tenant
          .object(
              "Thing",
              "observer",
              "{loam.dev/external-name: " + tenant.lab.only("a").get("id") + "}",
              "managementPolicies: [Observe]")
          .synced();
      tenant.awaitPolls("b");
      tenant.awaitPolls("a");

      // Its watches stay open, and any other request but for the Lease would now be refused.
      String name = "loam-all" + installation.home;
      cluster.kubectl("delete", "clusterrolebinding", name).expect(0);
      cluster
          .kubectl(
              "patch",
              "role",
              name + "-state",
              "-n",
              installation.home,
              "--type=json",
              "-p=[{\"op\":\"remove\",\"path\":\"/rules/0\"}]")
          .expect(0);
      long before = refusals();
      tenant.awaitPolls("b");
      tenant.awaitPolls("b");
      assertThat(refusals()).isEqualTo(before);
      user.synced();
    }
  }

  /** Returns how many requests the API server has refused. */
  private long refusals() {
    return Pattern.compile("(?m)^authorization_attempts_total\\{result=\"(?!allowed).*} (\\d+)$")
        .matcher(cluster.kubectl("get", "--raw=/metrics").expect(0).out())
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }

  @Test
  void stateOutlivesThePrintedManifestsAndIsTakenUpAgain() {
    Installation installation = new Installation();
    List<Object> arguments = installation.install("all");
    Tenant tenant = new Tenant(installation, new Lab(directory.resolve("lab")));
    try (InJvm unused = run(installation, arguments)) {
      tenant.thing("a", "forProvider: {name: a}").synced();
    }
    Path printed = Io.write(directory.resolve("manifests.yaml"), installation.manifests);
    cluster.kubectl("delete", "-f", printed, "--wait=false").expect(0);
    assertThat(
            cluster.client().namespaces().withName(installation.home).get().isMarkedForDeletion())
        .isFalse();

    // The CRDs are still being deleted, and wait for a controller to let their objects go.
    try (InJvm unused = run(installation, installation.install("all"))) {
      Waits.until(
          () ->
              assertThat(cluster.kubectl("get", "crds", "-o=name").expect(0).out())
                  .doesNotContain(
                      "/things." + installation.group(),
                      "/providerconfigs." + installation.group()));
    }
    assertThat(installation.operate("state").expect(0)).contains("missing");
    try (InJvm unused = run(installation, installation.install("all"))) {
      Waits.until(
          () ->
              new Tenant(installation, tenant.lab, tenant.namespace)
                  .thing("a", "forProvider: {name: a}"));
      tenant.new Handle("Thing", "a").synced();
    }
    assertThat(tenant.lab.calls("before-create", "delete")).containsExactly("before-create a");
  }

  @Test
  void aWatchedNamespaceIsDeletedWithTheControllersRoleAndTheOthersCarryOn() {
    Installation installation = new Installation();
    String doomed = cluster.newNamespace();
    String other = cluster.newNamespace();
    List<Object> arguments =
        installation.install("some", "--watch-namespaces=" + doomed + "," + other);
    Tenant tenant = new Tenant(installation, new Lab(directory), doomed);
    try (InJvm unused = run(installation, arguments)) {
      tenant.thing("a", "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}").synced();
    }
    cluster.kubectl("delete", "namespace", doomed, "--wait=false").expect(0);
    Waits.until(
        () ->
            assertThat(cluster.client().rbac().roles().inNamespace(doomed).list().getItems())
                .singleElement()
                .matches(HasMetadata::isMarkedForDeletion));
    try (InJvm unused = run(installation, arguments)) {
      Waits.until(() -> assertThat(cluster.client().namespaces().withName(doomed).get()).isNull());
    }
    try (InJvm unused = run(installation, arguments)) {
      new Tenant(installation, tenant.lab, other).thing("b", "forProvider: {name: b}").synced();
    }
    assertThat(tenant.lab.names()).containsExactly("b");
  }

  @Test
  void aTokenFileIsReadAgainOnceItsTokenIsRefused() {
    Installation installation = new Installation();
    List<Object> arguments = installation.install("all");
    Path kubeconfig = kubeconfigOf(arguments);
    Matcher token = Pattern.compile("token: \"(.*)\"").matcher(Io.read(kubeconfig));
    assertThat(token.find()).isTrue();
    String good = token.group(1);
    Path file = Io.write(kubeconfig.resolveSibling(installation.home + ".token"), "expired\n");
    Io.write(kubeconfig, token.replaceFirst("tokenFile: " + file.getFileName()));
    assertThat(run(installation, arguments).expect(1))
        .contains("Unauthorized")
        .doesNotContain("cannot be reached");

    Io.write(file, good + "\n");
    Tenant tenant = new Tenant(installation, new Lab(directory));
    try (InJvm unused = run(installation, arguments)) {
      tenant.thing("a", "forProvider: {name: a}").synced();
      cluster
          .kubectl(
              "delete", "serviceaccount", "loam-all" + installation.home, "-n", installation.home)
          .expect(0);
      Waits.until(() -> cluster.kubectl("get", "--raw=/api", "--token=" + good).expect(1));
      Matcher next = token.pattern().matcher(Io.read(kubeconfigOf(installation.install("all"))));
      assertThat(next.find()).isTrue();
      Io.write(file, next.group(1));
      tenant.thing("b", "forProvider: {name: b}").synced();
    }
  }

  record Blob(int size) {}

  record Noise(@Stable String id, String text) {}

  @Test
  void aResultThatNoSecretCouldHoldIsKept() {
    List<String> deleted = new CopyOnWriteArrayList<>();
    class Blobs implements Updatable<Blob, Noise> {
      @Override
      public Noise create(Blob spec, Context context) {
        byte[] noise = new byte[spec.size()];
        new Random(spec.size()).nextBytes(noise);
        return new Noise("one", Base64.getEncoder().encodeToString(noise));
      }

      @Override
      public Noise update(Blob spec, State<Blob, Noise> prior, Context context) {
        return create(spec, context);
      }

      @Override
      public Optional<State<Blob, Noise>> read(State<Blob, Noise> last, Context context) {
        return Optional.of(last);
      }

      @Override
      public void delete(State<Blob, Noise> last, Context context) {
        deleted.add(last.status().id() + " " + last.status().text().length());
      }
    }
    Installation installation =
        new Installation(
            InJvm.of(
                new AdHoc("lab", registry -> registry.resource("blob", Blobs.class, Blobs::new))));
    String namespace = cluster.newNamespace();
    List<Object> arguments = installation.install("all");
    Consumer<Integer> apply =
        size ->
            Waits.until(
                () ->
                    cluster
                        .apply(
                            "{apiVersion: %s/v1alpha1, kind: Blob, metadata: {name: a, namespace: %s}, spec: {forProvider: {size: %d}}}"
                                .formatted(installation.group(), namespace, size))
                        .expect(0));
    List<Object> blob = List.of("blobs." + installation.group() + "/a", "-n", namespace);
    Supplier<Long> parts =
        () ->
            cluster
                .kubectl("get", "secrets", "-n", installation.home, "-o=name")
                .expect(0)
                .out()
                .lines()
                .filter(name -> name.contains("loam-part"))
                .count();
    try (InJvm unused = run(installation, arguments)) {
      apply.accept(1_800_000);
      // A provider with no settings has only the controller's own powers.
      Waits.until(
          () ->
              assertThat(cluster.kubectl("get", blob, "-o=yaml").expect(0).out())
                  .contains("serves only namespaces that an operator names"));
      cluster
          .apply(
              "{apiVersion: %s/v1alpha1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {allowedNamespaces: [%s]}}"
                  .formatted(installation.group(), namespace))
          .expect(0);
      cluster.kubectl("wait", blob, "--for=condition=Ready", "--timeout=90s").expect(0);
      assertThat(parts.get()).isEqualTo(3);
      apply.accept(1_200_000);
      cluster.kubectl("wait", blob, "--for=condition=Ready", "--timeout=90s").expect(0);
      assertThat(parts.get()).isEqualTo(2);
    }
    try (InJvm unused = run(installation, arguments)) {
      cluster.kubectl("delete", blob, "--timeout=90s").expect(0);
    }
    assertThat(deleted).containsExactly("one 1600000");
    assertThat(parts.get()).isZero();
  }
}
