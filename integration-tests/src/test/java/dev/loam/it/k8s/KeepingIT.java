package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Handle;

/** What the controller keeps, and waits for, where one object's fate depends on another's. */
class KeepingIT {
  private static final String OWNED =
      "forProvider: {name: %s}, references: [{to: parent, from: {kind: Thing, name: %s, field:"
          + " name}}]";

  @TempDir Path directory;
  private final Installation installation = new Installation();
  private final Kubernetes cluster = installation.cluster;
  private Lab lab;
  private Tenant tenant;
  private InJvm controller;

  @BeforeEach
  void start() {
    lab = new Lab(directory.resolve("lab"));
    startController();
    tenant = new Tenant(installation, lab);
  }

  private void startController() {
    controller =
        new InJvm(installation.providers, Map.of(), installation.install("all"), "--poll=1s");
  }

  @AfterEach
  void stop() {
    controller.close();
  }

  @Test
  void nothingGoesWithANamespaceThatHasAProtectedObjectAndWhatAKeptOneRefersToIsKept() {
    var role =
        tenant
            .thing("role", "forProvider: {name: role}, writeConnectionSecretToRef: {name: login}")
            .synced();
    var database =
        tenant.thing("db", OWNED.formatted("db", "role") + ", preventDestroy: true").synced();
    var grant = tenant.thing("grant", OWNED.formatted("grant", "db")).synced();
    tenant.awaitPolls("role");

    cluster.kubectl("delete", "namespace", tenant.namespace, "--wait=false").expect(0);
    grant.refused("Thing db in it is protected");
    role.refused("Thing db refers to it");
    Waits.until(
        () ->
            assertThat(
                    tenant
                        .client
                        .secrets()
                        .inNamespace(tenant.namespace)
                        .withName("login")
                        .get()
                        .isMarkedForDeletion())
                .isTrue());
    assertThat(tenant.secretValue("login", "token")).isPresent();
    assertThat(lab.calls("delete")).isEmpty();

    database.patch("{'spec':{'managementPolicies':['Observe']}}");
    cluster
        .kubectl("wait", "--for=delete", "namespace/" + tenant.namespace, "--timeout=90s")
        .expect(0);
    assertThat(lab.names()).containsExactly("db", "role");
  }

  @Test
  void aConnectionSecretThatIsDeletedBesideAProtectedObjectIsWrittenAgain() {
    tenant
        .thing(
            "db",
            "forProvider: {name: db}, preventDestroy: true, writeConnectionSecretToRef: {name:"
                + " login}")
        .synced();
    var secret = tenant.client.secrets().inNamespace(tenant.namespace).withName("login");
    String first = secret.get().getMetadata().getUid();
    secret.delete();
    Waits.until(() -> assertThat(secret.get().getMetadata().getUid()).isNotEqualTo(first));
  }

  @Test
  void whatWasKeptForAnotherIsDeletedOnceItsAnnotationIsRemoved() {
    var role = tenant.thing("role", "forProvider: {name: role}").synced();
    tenant
        .thing("db", OWNED.formatted("db", "role") + ", managementPolicies: [Observe, Create]")
        .synced()
        .delete()
        .awaitGone();
    assertThat(role.resource().get().getMetadata().getAnnotations())
        .containsEntry("loam.dev/kept-for", "Thing/db");
    role.annotate("kept-for", null).delete().awaitGone();
    assertThat(lab.names()).containsExactly("db");
  }

  @Test
  void whatIsGoneWithTheObjectThatItIsInWaitsForThatObject() {
    var database =
        tenant
            .thing("db", "forProvider: {name: db}, preventDestroy: true")
            .synced()
            .annotate("poll-interval", "24h");
    var schema = tenant.thing("schema", OWNED.formatted("schema", "db")).synced();
    tenant.awaitPolls("schema");
    List<Map<String, String>> backup = List.of(lab.only("db"), lab.only("schema"));
    backup.forEach(object -> lab.remove(object.get("id")));

    database.refused("It is protected, and it is gone");
    schema.refused("not Ready");
    backup.forEach(lab::put);
    database.annotate("poll-interval", null).synced();
    schema.synced();
    assertThat(lab.calls("before-create")).hasSize(2);
  }

  @Test
  void anotherTargetIsApprovedOnceOnTheProviderConfig() {
    List<Tenant.Handle> things =
        IntStream.range(0, 3)
            .mapToObj(i -> tenant.thing("t" + i, "forProvider: {name: t" + i + "}").synced())
            .toList();
    Lab rebuilt = new Lab(directory.resolve("rebuilt"));
    var config =
        tenant.apply(
            "ProviderConfig",
            "lab",
            "{}",
            "{settings: {directory: '" + rebuilt.directory() + "'}}");
    things.forEach(thing -> thing.refused("annotate ProviderConfig lab"));

    String token =
        things
            .get(0)
            .status()
            .toString()
            .replaceFirst("(?s).*? with loam.dev/approve (\\w+).*", "$1");
    tenant.new Handle("ProviderConfig", "lab").annotate("approve", token);
    things.forEach(Tenant.Handle::synced);
    assertThat(rebuilt.names()).containsExactly("t0", "t1", "t2");
    Waits.until(
        () ->
            assertThat(config.get().getMetadata().getAnnotations())
                .doesNotContainKey("loam.dev/approve"));
  }

  @Test
  void theStateOutlivesItsNamespaceAndIsRecoveredAsTheGuideSays() {
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    controller.close();
    cluster.kubectl("delete", "namespace", installation.home, "--wait=false").expect(0);
    Waits.until(
        () ->
            assertThat(installation.states())
                .singleElement()
                .matches(HasMetadata::isMarkedForDeletion));

    String recovery =
        Io.read(Built.ROOT.resolve("docs/controller.md"))
            .replaceFirst("(?s).*### If the state namespace is deleted.*?```sh\n(.*?)```.*", "$1")
            .replace("loam-system", installation.home);
    new Run(
            directory,
            Map.of("KUBECONFIG", cluster.admin().toString(), "HOME", directory.toString()),
            "bash",
            "-euc",
            recovery)
        .expect(0);
    startController();

    thing.patch("{'spec':{'forProvider':{'size':2}}}").synced();
    assertThat(lab.only("a")).containsEntry("size", "2");
    thing.delete().awaitGone();
    assertThat(installation.states()).isEmpty();
  }
}
