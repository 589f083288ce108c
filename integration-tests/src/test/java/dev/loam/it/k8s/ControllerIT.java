package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One controller under its generated RBAC, with a new tenant for each test. */
class ControllerIT {
  private static final int PORT = Io.freePort();
  private static Installation installation;
  private static InJvm controller;

  /** The controller writes to a test's lab after the test has ended. */
  @TempDir static Path labs;

  private Lab lab;
  private Tenant tenant;

  @BeforeAll
  static void start() {
    installation = new Installation();
    controller =
        new InJvm(
            installation.providers,
            Map.of("LAB_DIRECTORY", "/the/controllers/own"),
            installation.install("all"),
            "--poll=300ms",
            "--listen",
            PORT);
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

  @AfterEach
  void pauseWhatIsLeft() {
    tenant
        .client
        .genericKubernetesResources(installation.group() + "/v1alpha1", "Thing")
        .inAnyNamespace()
        .list()
        .getItems()
        .stream()
        .filter(thing -> !thing.getMetadata().getAnnotations().containsKey("loam.dev/paused"))
        .forEach(
            thing ->
                installation
                    .cluster
                    .kubectl(
                        "annotate",
                        "things." + installation.group(),
                        thing.getMetadata().getName(),
                        "-n",
                        thing.getMetadata().getNamespace(),
                        "loam.dev/paused=true")
                    .status());
  }

  private String kubectl(int status, Object... arguments) {
    return installation
        .cluster
        .kubectl(List.of(arguments), "-n", tenant.namespace)
        .expect(status)
        .all();
  }

  @Test
  void kubectlCanExplainValidateWaitAndGet() {
    tenant.thing("a", "forProvider: {name: a}");
    String things = "things." + installation.group();
    kubectl(0, "wait", things + "/a", "--for=condition=Ready", "--timeout=90s");
    assertThat(kubectl(0, "get", things))
        .containsPattern("SYNCED +READY +ID +AGE")
        .containsPattern("a +True +True +" + lab.only("a").get("id"));
    assertThat(kubectl(0, "get", "managed")).contains("thing.lab.");
    Waits.until(
        () ->
            assertThat(kubectl(0, "explain", things + ".spec.forProvider.size"))
                .contains("<integer>", "How large it is. The default is 1."));
    assertThatThrownBy(() -> tenant.thing("b", "forProvider: {name: b, size: 0}"))
        .hasMessageContaining("greater than or equal to 1");
    assertThatThrownBy(() -> tenant.thing("b", "forProvider: {size: 1}"))
        .hasMessageContaining("spec.forProvider.name is required");
    assertThat(tenant.events()).contains("CreatedExternalResource");
    assertThat(Io.fetch(PORT, "/readyz") + Io.fetch(PORT, "/metrics"))
        .startsWith("200 ok")
        .contains("loam_changes_total{action=\"create\",type=\"lab_thing\"}");
  }

  @Test
  void statusHasNativeTypesAndNoNumberIsSilentlyChanged() {
    var thing = tenant.thing("a", "forProvider: {name: a, weight: 0.25}").synced();
    assertThat(thing.status().get("atProvider").get("facts"))
        .hasToString("{\"mixed_tuple\": [\"a\", 1], \"on\": false, \"ratio\": 1.9}");
    assertThat(thing.status().get("atProvider").get("weight")).isEqualTo(Value.of(0.25));

    tenant
        .thing("a", "forProvider: {name: a, weight: 18446744073709551617}")
        .refused("may have been rounded");
    tenant
        .thing("a", "forProvider: {name: a}, exactNumbers: {weight: '18446744073709551617'}")
        .synced();
    assertThat(lab.only("a")).containsEntry("weight", "18446744073709551617");
    assertThat(thing.status().get("atProvider").entries()).doesNotContainKey("weight");
    assertThat(thing.status().get("exactNumbers").get("weight").asString())
        .isEqualTo("18446744073709551617");
  }

  @Test
  void aPollThatFindsNoChangeWritesNothingAndDriftIsRepaired() {
    var thing =
        tenant
            .thing("a", "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}")
            .synced();
    tenant.awaitPolls("a");
    Supplier<List<String>> versions =
        () ->
            Stream.concat(
                    Stream.of(
                        thing.resource().get(),
                        tenant
                            .client
                            .secrets()
                            .inNamespace(tenant.namespace)
                            .withName("out")
                            .get()),
                    ownState().stream())
                .map(object -> object.getMetadata().getResourceVersion())
                .toList();
    List<String> before = versions.get();
    tenant.awaitPolls("a");
    assertThat(versions.get()).hasSize(3).isEqualTo(before);
    assertThat(thing.resource().get().getMetadata().getGeneration()).isEqualTo(1);

    lab.edit("a", "size", "9");
    Waits.until(() -> assertThat(lab.only("a")).containsEntry("size", "1"));
  }

  @Test
  void anEventSaysWhyAnObjectWasCreatedAgain() {
    tenant.thing("a", "forProvider: {name: a}").synced();
    assertThat(tenant.events()).doesNotContain("again");

    lab.remove(lab.only("a").get("id"));

    Waits.until(
        () ->
            assertThat(tenant.events())
                .contains("Created the external object again, since it was gone"));
  }

  private void loseState() {
    for (Secret state : ownState()) {
      tenant
          .client
          .resource(state)
          .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\": {\"finalizers\": null}}");
      tenant.client.resource(state).delete();
    }
  }

  private List<Secret> ownState() {
    return installation.states().stream()
        .filter(
            state ->
                state
                    .getMetadata()
                    .getAnnotations()
                    .get("loam.dev/object")
                    .contains(tenant.namespace))
        .toList();
  }

  @Test
  void secretsComeFromReferencesAreActedOnAndGoOnlyToAnOwnedConnectionSecret() {
    tenant.secret("in", "MARKER-one");
    tenant.secret("foreign", "theirs");
    String inputs =
        "forProvider: {name: a, secretSecretRef: {name: in, key: value}, passwordSecretRef: {name:"
            + " in, key: value}}, writeConnectionSecretToRef: ";
    tenant
        .object("Thing", "a", "{loam.dev/poll-interval: 24h}", inputs + "{name: foreign}")
        .refused("does not belong to this object");
    var thing =
        tenant
            .object("Thing", "a", "{loam.dev/poll-interval: 24h}", inputs + "{name: out}")
            .synced();
    assertThat(tenant.secretValue("foreign", "value")).contains("theirs");
    assertThat(tenant.secretValue("out", "token"))
        .contains("MARKER-token-" + lab.only("a").get("id"));

    lab.set("update", Lab.Hook.FAIL);
    tenant.secret("in", "MARKER-two");
    thing.refused("the lab broke at update");
    assertThat(thing.status() + tenant.events()).doesNotContain("MARKER");
    lab.clear("update");
    Waits.until(
        () ->
            assertThat(lab.only("a"))
                .as("a failed update is not done")
                .containsEntry("password", "MARKER-two")
                .containsEntry("secret", "MARKER-two"));

    tenant
        .thing(
            "b",
            "forProvider: {name: b, secretSecretRef: {name: '../../"
                + installation.home
                + "/secrets/x', key: value}}")
        .refused("cannot be the name");
  }

  @Test
  void aReplacementIsRefusedByNameUntilAPolicyAllowsIt() {
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    tenant
        .thing("a", "forProvider: {name: b}")
        .refused("to change spec.forProvider.name from \\\"a\\\" to \\\"b\\\"")
        .await("Stalled", "True ReplacementRefused");
    tenant.thing("a", "forProvider: {name: a}").synced();
    tenant
        .thing("a", "forProvider: {name: c}, replacementPolicy: DeleteFirst, preventDestroy: true")
        .refused("protected");
    tenant.thing("a", "forProvider: {name: c}, replacementPolicy: CreateFirst").synced();
    Waits.until(
        () ->
            assertThat(lab.calls("before-create", "delete"))
                .containsExactly("before-create a", "before-create c", "delete a"));

    thing.patch("{'spec':{'preventDestroy':true}}").delete().refused("protected");
    assertThat(lab.names()).containsExactly("c");
    thing.patch("{'spec':{'preventDestroy':false}}").awaitGone();
    assertThat(lab.names()).isEmpty();
    assertThat(ownState()).isEmpty();
  }

  @Test
  void protectionCoversTheDeposedObjectWithoutUpdateToo() {
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    lab.set("delete", Lab.Hook.REJECT);
    tenant
        .thing("a", "forProvider: {name: b}, replacementPolicy: CreateFirst")
        .refused("refused at delete");
    thing
        .patch(
            "{'spec':{'preventDestroy':true,'managementPolicies':['Observe','Create','Delete']}}")
        .refused("protected");
    lab.clear("delete");
    tenant.awaitPolls("b");
    assertThat(lab.names()).containsExactly("a", "b");
    thing.patch("{'spec':{'preventDestroy':false}}").synced();
    assertThat(lab.names()).containsExactly("b");
  }

  @Test
  void approvalAppliesOnlyThePlanThatWasShown() {
    var thing =
        tenant
            .thing("a", "forProvider: {name: a}, approvalPolicy: Manual")
            .refused("waits for approval to create")
            .approve()
            .synced();
    tenant
        .thing("a", "forProvider: {name: a, size: 2}, approvalPolicy: Manual")
        .refused("waits for approval to update");
    Value shown = thing.status().get("pendingChange");
    assertThat(shown.get("diff").toString()).contains("size = 1 -> 2");

    tenant
        .thing("a", "forProvider: {name: a, size: 3}, approvalPolicy: Manual")
        .refused("waits for approval")
        .annotate("approve", shown.get("token").asString());
    tenant.awaitPolls("a");
    assertThat(lab.only("a")).containsEntry("size", "1");
    thing.approve().synced();
    assertThat(lab.only("a")).containsEntry("size", "3");
  }

  @Test
  void createOnlyValuesAreNotEnforced() {
    tenant.secret("in", "first");
    var thing =
        tenant
            .thing(
                "a",
                "forProvider: {name: a}, initProvider: {size: 5, passwordSecretRef: {name: in, key:"
                    + " value}}")
            .synced();
    assertThat(lab.only("a")).containsEntry("size", "5").containsEntry("password", "first");
    lab.edit("a", "size", "9");
    tenant.secret("in", "second");
    Waits.until(
        () -> assertThat(thing.status().get("atProvider").get("size")).isEqualTo(Value.of(9)));
    tenant.awaitPolls("a");
    assertThat(lab.calls("update")).isEmpty();
  }

  @Test
  void aDifferenceThatSurvivesIsNamedAndUpdatedAtMostOncePerPoll() {
    lab.set("store", Lab.Hook.ADD_KEY);
    tenant
        .object(
            "Keyed",
            "slow",
            "{loam.dev/poll-interval: 24h}",
            "forProvider: {name: slow, note: '{\"a\":1}'}")
        .refused("Unsettled");
    tenant
        .object("Keyed", "fast", "forProvider: {name: fast, note: '{\"a\":1}'}")
        .refused("note was accepted, but still reads back as it was before");
    tenant.awaitPolls("fast");
    assertThat(lab.calls("update slow")).isEmpty();
  }

  @Test
  void aNewObjectThatIsNotVisibleYetIsNotCreatedTwice() {
    lab.set("read", Lab.Hook.INVISIBLE);
    var thing = tenant.thing("a", "forProvider: {name: a}").refused("not visible yet");
    lab.clear("read");
    thing.synced();
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void aReferenceWakesItsDependantAndHoldsBackDeletion() {
    var user =
        tenant
            .object(
                "Thing",
                "user",
                "{loam.dev/poll-interval: 24h}",
                "forProvider: {name: user}, references: [{to: size, from: {kind: Thing, name: used,"
                    + " field: size}}]")
            .refused("Thing used does not exist");
    var used = tenant.thing("used", "forProvider: {name: used, size: 4}").synced();
    user.synced();
    tenant.thing("used", "forProvider: {name: used, size: 6}");
    Waits.until(() -> assertThat(lab.only("user")).containsEntry("size", "6"));

    used.delete().refused("while Thing user refers to it");
    user.delete().awaitGone();
    used.awaitGone();
    assertThat(lab.calls("delete")).containsExactly("delete user", "delete used");
  }

  @Test
  void anExternalObjectCanBeObservedAdoptedPausedAndOrphanedAndHasOneOwner() {
    lab.put(Map.of("id", "found", "name", "a", "size", "7"));
    String named = "{loam.dev/external-name: found}";
    var thing = tenant.object("Thing", "a", named, "managementPolicies: [Observe]").synced();
    assertThat(thing.status().get("atProvider").get("size")).isEqualTo(Value.of(7));
    tenant
        .object(
            "Thing",
            "a",
            named,
            "forProvider: {name: a, size: 1}, managementPolicies: [Observe, Create, Update]")
        .refused("It was imported")
        .approve()
        .synced();
    assertThat(lab.only("a")).containsEntry("size", "1");

    Tenant rival = new Tenant(installation, lab);
    rival
        .object("Thing", "b", named, "forProvider: {name: a}")
        .refused("another object already manages")
        .delete()
        .awaitGone();
    rival
        .object(
            "Thing",
            "c",
            named,
            "managementPolicies: [Observe], writeConnectionSecretToRef: {name: out}")
        .refused("another object already manages");
    assertThat(rival.secretValue("out", "token")).isEmpty();

    thing
        .annotate("paused", "true")
        .refused("ReconcilePaused")
        .patch("{'spec':{'forProvider':{'size':3}}}")
        .refused("ReconcilePaused");
    assertThat(lab.only("a")).containsEntry("size", "1");
    thing.annotate("paused", null).synced().delete().awaitGone();
    assertThat(lab.only("a")).containsEntry("size", "3");
  }

  @Test
  void anExternalNameIsNeverSilentlyIgnored() {
    lab.put(Map.of("id", "other", "name", "a", "size", "7"));
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    String own = thing.status().get("atProvider").get("id").asString();
    thing.annotate("external-name", "other").refused("manages another external object");
    thing.annotate("external-name", own).synced();
    assertThat(lab.get("other").orElseThrow()).containsEntry("size", "7");

    thing.patch("{'spec':{'managementPolicies':['Observe','Update']}}").synced();
    lab.remove(own);
    thing.refused("No external object").annotate("external-name", "other");
    thing.refused("spec.forProvider.size from 7 to 1").approve().synced();
    assertThat(lab.only("a")).containsEntry("id", "other").containsEntry("size", "1");
  }

  @Test
  void aDeletionNeverAdoptsAnotherObjectInPlaceOfItsOwn() {
    lab.put(Map.of("id", "other", "name", "theirs", "size", "7"));
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    thing.annotate("external-name", "other").delete().refused("manages another external object");
    lab.remove(lab.only("a").get("id"));
    thing.awaitGone();
    assertThat(lab.names()).containsExactly("theirs");
  }

  @Test
  void aMisspeltAnnotationStopsItsObject() {
    tenant
        .object("Thing", "a", "{loam.dev/external_name: found}", "forProvider: {name: a}")
        .refused("Did you mean loam.dev/external-name?");
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void theDeposedObjectCannotBeAdoptedByAnother() {
    tenant.thing("a", "forProvider: {name: a}").synced();
    lab.set("delete", Lab.Hook.REJECT);
    var thing =
        tenant
            .thing("a", "forProvider: {name: b}, replacementPolicy: CreateFirst")
            .refused("refused at delete");
    var rival =
        tenant
            .object(
                "Thing",
                "rival",
                "{loam.dev/external-name: " + lab.only("a").get("id") + "}",
                "forProvider: {name: a}")
            .refused("another object already manages");
    lab.clear("delete");
    thing.refused("Thing rival is waiting to import the same object");
    rival.delete();
    thing.synced();
    assertThat(tenant.events()).contains("Deleted its deposed object");
  }

  @Test
  void aHalfMadeObjectIsNotReadyEvenWithoutUpdate() {
    lab.set("after-checkpoint", Lab.Hook.FAIL);
    tenant
        .thing(
            "a",
            "forProvider: {name: a, note: two steps}, managementPolicies: [Observe, Create,"
                + " Delete]")
        .refused("failed half way")
        .await("Ready", "False Unavailable");
  }

  @Test
  void aTaintedObjectIsKeptOnceItIsUntainted() {
    lab.set("after-checkpoint", Lab.Hook.FAIL);
    var thing =
        tenant.thing("a", "forProvider: {name: a, note: two steps}").refused("loam.dev/untaint");
    List<String> made = lab.ids();
    thing.annotate("untaint", "true").synced();
    assertThat(lab.ids()).isEqualTo(made).hasSize(1);
    assertThat(thing.resource().get().getMetadata().getAnnotations())
        .doesNotContainKey("loam.dev/untaint");
  }

  @Test
  void aSpecPastTheLimitsIsReportedAndItsObjectCanStillBeDeleted() {
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    thing
        .patch("{'spec':{'exactNumbers':{'\u00e9':'1','e\u0301':'2'}}}")
        .refused("Cannot read spec.exactNumbers");
    thing.delete().awaitGone();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aRefusalByTheApiServerIsInTheStatus() {
    tenant.thing("a", "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}").synced();
    kubectl(0, "patch", "secret/out", "-p", "{\"immutable\":true,\"data\":{\"token\":\"\"}}");
    tenant
        .thing("a", "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}")
        .refused("field is immutable");
  }

  @Test
  void tenantsGetNeitherTheControllersEnvironmentNorAnotherNamespacesConfig() {
    tenant.apply("ProviderConfig", "bare", "{}", "{}");
    tenant
        .thing("a", "forProvider: {name: a}, providerConfigRef: {kind: ProviderConfig, name: bare}")
        .refused("directory: is required; set spec.settings.directory");
    String settings = "{settings: {directory: '" + lab.directory() + "'}, allowedNamespaces: [%s]}";
    var shared =
        tenant.apply("ClusterProviderConfig", "shared", "{}", settings.formatted("elsewhere"));
    var thing =
        tenant
            .thing(
                "a",
                "forProvider: {name: a}, providerConfigRef: {kind: ClusterProviderConfig, name:"
                    + " shared}")
            .refused("does not list namespace");
    tenant.apply("ClusterProviderConfig", "shared", "{}", settings.formatted(tenant.namespace));
    thing.synced();

    shared.delete();
    tenant.awaitPolls("a");
    assertThat(shared.get().isMarkedForDeletion()).isTrue();
    thing.delete().awaitGone();
    Waits.until(() -> assertThat(shared.get()).isNull());
  }

  @Test
  void aRestoreWithANewUidCarriesOnAndLostStateStops() {
    String spec = "forProvider: {name: a}, writeConnectionSecretToRef: {name: out}";
    var thing =
        tenant.thing("a", spec).synced().annotate("paused", "true").refused("ReconcilePaused");
    String mark =
        "{loam.dev/has-state: "
            + thing.resource().get().getMetadata().getAnnotations().get("loam.dev/has-state")
            + "}";
    thing.patch("{'metadata':{'finalizers':null}}").delete().awaitGone();
    tenant.object("Thing", "a", mark, spec).synced();

    loseState();
    thing.refused("its state is gone");
    thing.annotate("external-name", lab.only("a").get("id")).synced();
    assertThat(lab.calls("before-create")).hasSize(1);

    thing.annotate("external-name", null).annotate("paused", "true").refused("ReconcilePaused");
    loseState();
    thing.delete().annotate("paused", null).refused("its state is gone");
    thing.annotate("external-name", lab.only("a").get("id")).awaitGone();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aMassDisappearanceIsHeldAndOneDamagedStateStopsOnlyItsOwnObject() {
    tenant.thing("t0", "forProvider: {name: t0}").synced();
    String first = ownState().get(0).getMetadata().getName();
    List<Tenant.Handle> things =
        IntStream.range(0, 7)
            .mapToObj(i -> tenant.thing("t" + i, "forProvider: {name: t" + i + "}"))
            .toList();
    things.forEach(thing -> thing.synced().annotate("paused", "true").await("Synced", "Paused"));
    lab.ids().forEach(lab::remove);
    tenant
        .client
        .secrets()
        .inNamespace(installation.home)
        .withName(first)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"stringData\": {\"record.json.gz\": \"torn\"}}");

    things.get(0).annotate("paused", null).refused("has no record that can be read");
    things.get(1).annotate("paused", null).refused("6 of 6 objects checked");
    assertThat(lab.names()).isEmpty();
    things.get(1).approve().synced();
    assertThat(lab.names()).containsExactly("t1");
  }

  @Test
  void whatMightNotFitInASecretIsRefusedBeforeItIsCreated() {
    byte[] noise = new byte[500_000];
    new Random(1).nextBytes(noise);
    tenant
        .thing(
            "a",
            "forProvider: {name: a, note: '" + Base64.getEncoder().encodeToString(noise) + "'}")
        .refused("Too large")
        .delete()
        .awaitGone();
    assertThat(lab.calls("before-create")).isEmpty();
  }

  @Test
  void anotherTargetStopsInsteadOfCreatingAgain() {
    var thing = tenant.thing("a", "forProvider: {name: a}").synced();
    tenant.apply(
        "ProviderConfig", "lab", "{}", "{settings: {directory: '" + labs.resolve("other") + "'}}");
    thing.refused("TargetChanged");
    assertThat(new Lab(labs.resolve("other")).names()).isEmpty();
  }
}
