package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Run;
import dev.loam.testing.Programs;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Argo CD, Flux and Velero do to objects, against one controller under its printed RBAC. */
class GitOpsIT {
  private static final String CONNECTED =
      "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}";
  private static final String RARELY = "{loam.dev/poll-interval: 24h}";

  private static Installation installation;
  private static InJvm controller;

  /** The controller writes to a test's lab after the test has ended. */
  @TempDir static Path labs;

  @TempDir Path directory;
  private Lab lab;
  private Tenant tenant;

  @BeforeAll
  static void start() {
    installation = new Installation();
    controller =
        new InJvm(installation.providers, Map.of(), installation.install("all"), "--poll=2s");
  }

  @AfterAll
  static void stop() {
    if (controller != null) {
      controller.close();
    }
  }

  @BeforeEach
  void moveIn() {
    lab = new Lab(labs.resolve(UUID.randomUUID().toString()));
    tenant = new Tenant(installation, lab);
  }

  private Run kubectl(Object... arguments) {
    return installation.cluster.kubectl(List.of(arguments), "-n", tenant.namespace);
  }

  private String thing(String name) {
    return "things." + installation.group() + "/" + name;
  }

  /** Returns what Argo CD itself makes of an object, with the health checks that Loam prints. */
  private String argoCd(String name) {
    Path checks =
        Io.write(
            directory.resolve("argocd-cm.yaml"),
            new InJvm(
                    installation.providers,
                    Map.of(),
                    "k8s",
                    "argocd",
                    "--group-suffix=" + installation.suffix)
                .expect(0));
    Path object =
        Io.write(
            directory.resolve("object.yaml"),
            kubectl("get", thing(name), "-o=yaml").expect(0).out());
    return new Run(
            directory,
            Map.of(
                "KUBECONFIG",
                installation.cluster.admin().toString(),
                "HOME",
                directory.toString()),
            Programs.require("argocd"),
            "admin",
            "settings",
            "resource-overrides",
            "health",
            object,
            "--argocd-cm-path",
            checks)
        .expect(0)
        .out();
  }

  @Test
  void aFailedUpdateIsNeitherReadyNorCurrentNorHealthy() {
    lab.set("before-create", Lab.Hook.BLOCK);
    var thing = tenant.thing("a", "forProvider: {name: a}");
    assertThat(thing.kstatus()).isEqualTo("InProgress");
    lab.awaitCall("before-create a");
    assertThat(thing.kstatus()).isEqualTo("InProgress");
    assertThat(argoCd("a")).contains("STATUS: Progressing");
    lab.clear("before-create");
    assertThat(thing.synced().kstatus()).isEqualTo("Current");
    assertThat(argoCd("a")).contains("STATUS: Healthy");

    lab.set("update", Lab.Hook.FAIL);
    tenant.thing("a", "forProvider: {name: a, size: 2}").await("Reconciling", "the lab broke");
    kubectl("wait", thing("a"), "--for=condition=Ready", "--timeout=0").expect(1);
    assertThat(thing.await("Stalled", "the lab broke").kstatus()).isEqualTo("Failed");
    assertThat(argoCd("a")).contains("STATUS: Degraded", "the lab broke");

    lab.clear("update");
    tenant
        .thing("a", "forProvider: {name: a, size: 3}, approvalPolicy: Manual")
        .refused("NeedsApproval");
    assertThat(argoCd("a")).contains("STATUS: Suspended", "loam.dev/approve");
    assertThat(thing.approve().synced().kstatus()).isEqualTo("Current");
    kubectl("wait", thing("a"), "--for=condition=Ready", "--timeout=0").expect(0);
  }

  @Test
  void theStateOfAVanishedObjectIsNotGivenToAnotherAndCanBeReleased() {
    tenant.thing("other", "forProvider: {name: other}").synced();
    tenant.thing("a", "forProvider: {name: team1}").synced().vanish();
    String state = "Thing." + installation.group() + "/" + tenant.namespace + "/";
    assertThat(installation.operate("state", "--kind=thing", "-n", tenant.namespace).expect(0))
        .containsPattern(state + "a +missing")
        .containsPattern(state + "other +present");

    var heir =
        tenant
            .thing("a", "forProvider: {name: team2}, replacementPolicy: DeleteFirst")
            .refused("differs from that external object in name");
    assertThat(installation.operate("state", "--orphaned", "-n", tenant.namespace).expect(0))
        .containsPattern(state + "a +replaced")
        .doesNotContain("other");
    assertThat(installation.operate("release", state + "a", state + "other").expect(1))
        .contains("still has its object");
    assertThat(installation.operate("release", state + "b").expect(1)).contains("has no state");
    assertThat(lab.names()).containsExactly("other", "team1");

    installation.operate("release", "Thing/" + tenant.namespace + "/a").expect(0);
    heir.synced();
    tenant
        .object(
            "Thing",
            "old",
            "{loam.dev/external-name: " + lab.only("team1").get("id") + "}",
            "forProvider: {name: team1}")
        .synced();
    assertThat(lab.names()).containsExactly("other", "team1", "team2");
  }

  @Test
  void aNamesakeThatIsDeletedOrOnlyCreatesDestroysNothingUnasked() {
    tenant.thing("a", "forProvider: {name: team1}").synced().vanish();
    var heir =
        tenant
            .thing("a", "forProvider: {name: team2}, managementPolicies: [Observe, Create, Delete]")
            .refused("An earlier object");
    heir.delete().refused("If you approve, that external object is destroyed");
    assertThat(lab.names()).containsExactly("team1");
    heir.approve().awaitGone();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aRestoredObjectRepairsDriftAndItsRestoredSecretIsUpdated() {
    tenant.thing("a", CONNECTED).synced().vanish();
    lab.edit("a", "size", "9");
    kubectl("patch", "secret/out", "-p", "{\"stringData\":{\"token\":\"old\"}}").expect(0);
    tenant.thing("a", CONNECTED).synced();
    assertThat(lab.only("a")).containsEntry("size", "1");
    assertThat(tenant.secretValue("out", "token"))
        .contains("MARKER-token-" + lab.only("a").get("id"));
  }

  @Test
  void aReplaceGetsTheFinalizerBackInTheMiddleOfAChange() {
    var thing =
        tenant
            .object("Thing", "a", RARELY, "forProvider: {name: a}, preventDestroy: true")
            .synced();
    lab.set("update", Lab.Hook.BLOCK);
    thing.patch("{'spec':{'forProvider':{'size':2}}}");
    lab.awaitCall("update a");
    GenericKubernetesResource replacement = thing.resource().get();
    replacement.getMetadata().setFinalizers(List.of());
    replacement.getMetadata().getAnnotations().remove("loam.dev/has-state");
    tenant.client.resource(replacement).update();
    Waits.until(
        () ->
            assertThat(thing.resource().get().getFinalizers()).containsExactly("loam.dev/managed"));
    lab.clear("update");
    thing.synced().delete().refused("protected");
  }

  @Test
  void aConnectionSecretLastsAsLongAsItsExternalObjectUnderItsPresentName() {
    var thing = tenant.thing("a", CONNECTED + ", preventDestroy: true").synced();
    thing.patch("{'spec':{'writeConnectionSecretToRef':{'name':'new'}}}").synced();
    assertThat(tenant.secretValue("out", "token")).isEmpty();
    kubectl("delete", thing("a"), "--cascade=foreground", "--wait=false").expect(0);
    Waits.until(
        () ->
            assertThat(thing.resource().get().getFinalizers()).containsExactly("loam.dev/managed"));
    thing.refused("protected");
    assertThat(tenant.secretValue("new", "token")).isPresent();
    thing.patch("{'spec':{'preventDestroy':false}}").awaitGone();
    assertThat(tenant.secretValue("new", "token")).isEmpty();
  }

  @Test
  void aConnectionSecretHasTheKeysThatItsUserChoosesAndNoSecretOfTheProvider() {
    tenant.secret("in", "'p@ss/w rd'");
    tenant.apply(
        "ProviderConfig",
        "lab",
        "{}",
        "{settings: {directory: '"
            + lab.directory()
            + "', apiKeySecretRef: {name: in, key: value}}}");
    String spec =
        "forProvider: {name: a, passwordSecretRef: {name: in, key: value}},"
            + " writeConnectionSecretToRef: {name: out, keys: {%s}}";
    tenant
        .thing("a", spec.formatted("KEY: '${{ settings.apiKey }}'"))
        .refused("A sensitive setting is never given");
    tenant
        .thing("a", spec.formatted("USER: '${{ atProvider.nmae }}'"))
        .refused("Did you mean name?");
    assertThat(lab.names()).isEmpty();
    var thing =
        tenant
            .thing(
                "a",
                spec.formatted(
                    "URL: 'lab://${{ atProvider.name }}:${{ forProvider.password }}@host/', HOME:"
                        + " '${{ settings.directory }}'"))
            .synced();
    assertThat(tenant.secretValue("out", "URL")).contains("lab://a:p%40ss%2Fw%20rd@host/");
    assertThat(tenant.secretValue("out", "HOME")).contains(lab.directory().toString());
    assertThat(tenant.secretValue("out", "token")).isEmpty();
    tenant.secret("in", "next");
    Waits.until(() -> assertThat(tenant.secretValue("out", "URL")).contains("lab://a:next@host/"));
    assertThat(thing.status().toString()).doesNotContain("next");
  }

  @Test
  void aNamespaceIsDeletedWithItsCredentialsItsInputsAndACycleOfReferences() {
    tenant.secret("in", "key");
    tenant.apply(
        "ProviderConfig",
        "lab",
        "{}",
        "{settings: {directory: '"
            + lab.directory()
            + "', apiKeySecretRef: {name: in, key: value}}}");
    String refers =
        "forProvider: {name: %s, secretSecretRef: {name: in, key: value}}, references: [{to: size,"
            + " from: {kind: Thing, name: %s, field: size}}]";
    tenant.thing("base", "forProvider: {name: base}").synced();
    tenant.thing("a", "forProvider: {name: a}").synced();
    tenant.thing("b", refers.formatted("b", "a")).synced();
    var first =
        tenant
            .thing(
                "a",
                refers
                    .formatted("a", "b")
                    .replace(
                        "}}]", "}}, {to: note, from: {kind: Thing, name: base, field: name}}]"))
            .synced();
    first.delete().refused("cycle of references");

    kubectl("delete", "secret/in").expect(0);
    kubectl("delete", "namespace", tenant.namespace, "--timeout=90s").expect(0);
    assertThat(lab.calls("delete")).hasSize(3).endsWith("delete base");
    assertThat(
            installation
                .cluster
                .kubectl("get", "secrets", "-n", installation.home, "-o=yaml")
                .expect(0)
                .out())
        .doesNotContain(tenant.namespace);
  }

  @Test
  void aPruneWaitsForApprovalUnderManual() {
    var thing =
        tenant
            .thing("a", "forProvider: {name: a}")
            .synced()
            .patch("{'spec':{'approvalPolicy':'Manual'}}");
    thing.delete().refused("waits for approval to delete");
    assertThat(lab.names()).containsExactly("a");
    thing.approve().awaitGone();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void whatOnlyCrossplaneHasIsRefusedWithOurs() {
    tenant
        .object("Thing", "a", "{crossplane.io/paused: 'true'}", "forProvider: {name: a}")
        .refused("Use loam.dev/paused");
    tenant
        .object("Thing", "b", "{crossplane.io/external-name: b}", "forProvider: {name: b}")
        .refused("Use loam.dev/external-name");
    tenant
        .thing("c", "forProvider: {name: c}, managementPolicies: [Observe, Create, LateInitialize]")
        .refused("spec.initProvider");
    assertThatThrownBy(() -> tenant.thing("d", "forProvider: {name: d}, deletionPolicy: Orphan"))
        .hasMessageContaining("leave Delete out of spec.managementPolicies");
    tenant
        .object(
            "Thing", "e", "{crossplane.io/composition-resource-name: e}", "forProvider: {name: e}")
        .synced();
    assertThat(lab.names()).containsExactly("e");
  }

  @Test
  void oneManifestAdoptsWhatIsThereAndCreatesWhatIsNot() {
    lab.put(Map.of("id", "kept", "name", "a", "size", "1"));
    lab.put(Map.of("id", "found", "name", "c", "size", "1"));
    lab.put(Map.of("id", "prod", "name", "prod", "size", "1"));
    String spec = "forProvider: {name: %s}, adoptionPolicy: IfExists";
    tenant.object("Thing", "a", "{loam.dev/external-name: kept}", spec.formatted("a")).synced();
    tenant
        .object("Thing", "b", "{loam.dev/external-name: absent}", spec.formatted("b"))
        .synced()
        .patch("{'spec':{'forProvider':{'size':2}}}")
        .synced();
    tenant.object("Named", "c", spec.formatted("c")).synced();
    tenant.object("Named", "d", spec.formatted("d")).synced();
    tenant.object("Named", "again", spec.formatted("d")).refused("OwnedByAnother");
    tenant
        .object("Thing", "e", "{loam.dev/external-name: prod}", spec.formatted("staging"))
        .refused("ImportRefused");
    tenant.thing("f", spec.formatted("f")).refused("needs an import id");
    assertThat(lab.calls("before-create")).containsExactly("before-create b", "before-create d");
  }

  @Test
  void aDataSourceIsObservedAndReferredTo() {
    lab.put(Map.of("id", "source", "name", "source", "size", "4"));
    var lookup =
        tenant
            .object(
                "LookupDataSource",
                "size",
                "forProvider: {name: source}, writeConnectionSecretToRef: {name: out, keys: {SIZE:"
                    + " '${{ atProvider.size }}'}}")
            .synced();
    var user =
        tenant
            .object(
                "Thing",
                "a",
                RARELY,
                "forProvider: {name: a}, references: [{to: size, from: {kind: LookupDataSource,"
                    + " name: size, field: size}}]")
            .synced();
    lab.edit("source", "size", "6");
    Waits.until(() -> assertThat(lab.only("a")).containsEntry("size", "6"));
    assertThat(tenant.secretValue("out", "SIZE")).contains("6");
    assertThatThrownBy(() -> tenant.object("LookupDataSource", "bare", "forProvider: {}"))
        .hasMessageContaining("spec.forProvider.name is required");
    lookup.delete().awaitGone();
    user.refused("does not exist");
    assertThat(lab.names()).containsExactly("a", "source");
    assertThat(tenant.secretValue("out", "SIZE")).isEmpty();
  }

  @Test
  void aValueFromASecretStaysOutOfTheStatusAndOfEvents() {
    tenant.secret("in", "MARKER-one");
    var thing =
        tenant
            .object(
                "Thing",
                "a",
                RARELY,
                "forProvider: {name: a}, references: [{to: note, from: {apiVersion: v1, kind:"
                    + " Secret, name: in, field: value}}]")
            .synced();
    lab.set("update", Lab.Hook.FAIL);
    tenant.secret("in", "MARKER-two");
    thing.refused("the lab broke");
    assertThat(thing.status() + tenant.events()).doesNotContain("MARKER");
    lab.clear("update");
    thing.patch("{'spec':{'approvalPolicy':'Manual'}}").refused("NeedsApproval");
    assertThat(thing.status().toString()).doesNotContain("MARKER");
    thing.approve().synced().delete().refused("approval to delete");
    assertThat(lab.only("a")).containsEntry("note", "MARKER-two");
    assertThat(thing.status().toString()).doesNotContain("MARKER");
  }
}
