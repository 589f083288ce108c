package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.model.Default;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.NoOpResource;
import dev.loam.fixtures.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Never lose, duplicate or wrongly destroy. */
class SafetyTest extends AgentFixture {
  @Test
  void anUnknownOutcomeStopsUntilAPersonResolvesIt() {
    lab.set("after-create.a", Lab.Hook.FAIL);
    lab.set("before-create.b", Lab.Hook.FAIL);
    things("a: {name: a, lifecycle: {retry: 3, retry_delay: 1ms}}", "b: {name: b}");
    agent("apply").expect(1);
    lab.clear("after-create.a");
    lab.clear("before-create.b");
    assertThat(agent("apply").expect(1))
        .contains("may or may not have made an object", "resolve lab_thing.a");
    onState("approve", "--all").expect(0);
    agent("apply").expect(1);
    assertThat(changes()).hasSize(2);

    onState("resolve", "lab_thing.a", "--id", lab.only("a").get("id")).expect(0);
    onState("resolve", "lab_thing.b", "--not-created").expect(0);
    apply();
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lab_keyed", "lab_named"})
  void anUnknownOutcomeIsRecoveredByKeyOrByNameEvenForARemovedResource(String type) {
    lab.set("after-create", Lab.Hook.FAIL);
    write("resource: {" + type + ": {a: {name: a}, b: {name: b}}}");
    agent("apply").expect(1);
    lab.clear("after-create");
    write("resource: {" + type + ": {a: {name: a, size: 2}}}");
    apply();
    assertThat(lab.names()).containsExactly("a");
    assertThat(lab.only("a")).containsEntry("size", "2");
  }

  @Test
  void whatExistsAlreadyIsNotCreatedAgain() {
    lab.put(Map.of("id", "theirs", "name", "a", "size", "1"));
    write("resource: {lab_named: {a: {name: a}}}");
    assertThat(agent("apply").expect(1)).contains("exists already");
    assertThat(changes()).isEmpty();
  }

  @Test
  void aCreateThatIsHeldIsNotAnnouncedAtEachPollAndGoesAheadOnceItCan() {
    lab.put(Map.of("id", "theirs", "name", "a", "size", "1"));
    write("resource: {lab_named: {a: {name: a}}, lab_thing: {b: {name: b}}}");
    try (InJvm run = agent("run", "--poll=50ms")) {
      run.awaitOutput("exists already");
      awaitPolls("b");
      assertThat(run.output())
          .doesNotContain("lab_named.a: creating")
          .containsOnlyOnce("exists already");
      lab.remove("theirs");
      run.awaitOutput("lab_named.a: created");
    }
  }

  @Test
  void aNewObjectThatIsNotVisibleYetIsWaitedForAndAFailedReadIsNeverAbsence() {
    lab.set("read", Lab.Hook.INVISIBLE);
    plainThings(1);
    apply();
    InJvm second = agent("apply").awaitOutput("not visible yet");
    lab.clear("read");
    second.expect(0);
    lab.set("read", Lab.Hook.FAIL);
    agent("apply").expect(1);
    assertThat(changes()).containsExactly("create t0");

    lab.set("read", Lab.Hook.INVISIBLE);
    assertThat(agent("plan").expect(2)).contains("is gone");
  }

  @Test
  void aHalfMadeObjectIsTaintedAndReplacedAsIsOneThatTheUserNames() {
    lab.set("after-checkpoint", Lab.Hook.FAIL);
    things("a: {name: a, note: two steps}");
    agent("apply").expect(1);
    assertThat(onState("status").expect(0)).contains("(tainted)");
    lab.clear("after-checkpoint");
    apply();
    onState("replace", "lab_thing.a").expect(0);
    apply();
    assertThat(changes())
        .containsExactly("create a", "delete a", "create a", "delete a", "create a");
  }

  @Test
  void anotherTargetStopsEverythingUntilApproved() {
    plainThings(2);
    apply();
    environment.put("LAB_DIRECTORY", directory.resolve("elsewhere").toString());
    assertThat(agent("apply").expect(1))
        .contains("now points at another system", "1 blocked, 1 held");
    agent("destroy").expect(1);
    assertThat(new Lab(directory.resolve("elsewhere")).names()).isEmpty();
    assertThat(applyApproving()).contains("2 recreates");
    assertThat(new Lab(directory.resolve("elsewhere")).names()).containsExactly("t0", "t1");
  }

  @Test
  void aTargetThatIsMadeFromASecretIsNeverShown() {
    write(
        "variable: {place: {sensitive: true}}\n"
            + "provider: {lab: {directory: 'DIR/${{ var.place }}'}}\n"
            + "resource: {lab_thing: {a: {name: a}}}");
    agent("apply", "--var=place=hush-first").expect(0);
    assertThat(agent("apply", "--var=place=hush-second").expect(1))
        .contains("now points at another system")
        .doesNotContain("hush");
    write("provider: {lab: {directory: DIR/hush-first}}\nresource: {lab_thing: {a: {name: a}}}");
    assertThat(apply()).contains("No changes");
  }

  @Test
  void aRestoreThatWouldReplaceWaitsForApproval() {
    lab.put(Map.of("id", "one", "name", "a", "size", "1"));
    things("a: {name: a}");
    agent("import", "lab_thing.a", "one").expect(0);
    things("a: {name: b, lifecycle: {on_remove: restore}}");
    apply();
    things();
    assertThat(agent("apply").expect(1))
        .contains("It would be destroyed and created again", "The cause is on_remove: restore");
    assertThat(lab.names()).containsExactly("b");
    onState("approve", "lab_thing.a").expect(0);
    apply();
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void aMassDisappearanceStopsCreatesAndRemovalsButAFewAreRepaired() {
    plainThings(8);
    apply();
    lab.ids().stream().limit(2).forEach(lab::remove);
    apply();
    lab.ids().forEach(lab::remove);
    assertThat(agent("destroy").expect(1)).contains("7 blocked, 1 held");
    assertThat(agent("apply").expect(1))
        .contains("8 of 8 objects checked under provider lab are gone");
    assertThat(lab.names()).isEmpty();
    onState("approve", "--all").expect(0);
    apply();
    assertThat(lab.names()).hasSize(8);
  }

  @Test
  void aMoveToAnAliasThatSeesNoneOfThemIsAMassDisappearanceToo() {
    Function<String, String> under =
        alias ->
            "provider: {lab: [{}, {alias: other}]}\nresource: {lab_thing: {"
                + IntStream.range(0, 8)
                    .mapToObj(i -> "t" + i + ": {name: t" + i + ", provider: " + alias + "}")
                    .collect(joining(", "))
                + "}}";
    write(under.apply("lab"));
    apply();
    lab.set("read", Lab.Hook.INVISIBLE);
    write(under.apply("lab.other"));
    assertThat(agent("apply").expect(1))
        .contains("8 of 8 objects checked under provider lab.other");
    assertThat(lab.names()).hasSize(8);
  }

  record Before(@Default("a") String zone) {}

  record After(@Default("b") String zone) {}

  private <S, T extends NoOpResource<S>> void release(
      String version, Class<T> type, Supplier<T> factory) {
    providers =
        List.of(
            new ProviderDefinition(
                new AdHoc("cloud", registry -> registry.resource("disk", type, factory)), version));
  }

  @Test
  void aDowngradeOrAReplacementThatOnlyAnUpgradeCausedIsHeld() {
    class Old extends NoOpResource<Before> {}
    class New extends NoOpResource<After> {}
    write("resource: {cloud_disk: {a: {}}}");
    release("1.10.0", Old.class, Old::new);
    apply();
    release("1.9.0", Old.class, Old::new);
    assertThat(agent("apply").expect(1)).contains("last managed by version 1.10.0");
    release("2.0.0", New.class, New::new);
    assertThat(agent("apply").expect(1))
        .contains("zone from \"a\" to \"b\"", "The cause is a new version of its provider");
    onState("approve", "--all").expect(0);
    assertThat(apply()).contains("1 replace");
  }

  @Test
  void protectionOutlivesItsBlockAndCountsForDestroyAtOnce() {
    plainThings(3);
    apply();
    things(
        "t0: {name: t0, lifecycle: {prevent_destroy: true}}",
        "t1: {name: t1, lifecycle: {on_remove: keep}}",
        "t2: {name: t2}");
    assertThat(agent("destroy").expect(1)).contains("it is protected");
    things();
    agent("apply").expect(1);
    assertThat(lab.names()).containsExactly("t0", "t1", "t2");
    onState("forget", "lab_thing.t0").expect(0);
    assertThat(apply()).contains("1 delete, 1 forget");
    assertThat(lab.names()).containsExactly("t0", "t1");
  }

  @Test
  void anAdoptedObjectIsRestoredToHowItWasFound() {
    lab.put(Map.of("id", "one", "name", "a", "size", "7"));
    lab.put(Map.of("id", "two", "name", "b", "size", "1"));
    write(
        "resource: {lab_thing: {a: {name: a, size: 1, note: ours, lifecycle: {on_remove: restore}},"
            + " b: {name: b}}}\n"
            + "import: [{to: lab_thing.a, id: one}]");
    agent("import", "lab_thing.b", "two").expect(0);
    assertThat(agent("plan").expect(1)).contains("1 to import", "size from 7 to 1");
    applyApproving();
    assertThat(lab.only("a")).containsEntry("size", "1").containsEntry("note", "ours");
    things();
    apply();
    assertThat(lab.names()).containsExactly("a");
    assertThat(lab.only("a")).isEqualTo(Map.of("id", "one", "name", "a", "size", "7"));
  }

  @Test
  void stateIsAnnouncedPrivateAuditedAndCanBeBackedUp() throws IOException {
    state = directory.resolve("it's?a=state#1.db");
    plainThings(1);
    assertThat(apply()).contains("Starting a new state file");
    assertThat(onState("audit").expect(0))
        .containsSubsequence("lab_thing.t0  creating", "lab_thing.t0  created");
    Path copy = directory.resolve("copy of it's.db");
    onState("backup", copy).expect(0);
    assertThat(onState("backup", copy).expect(1)).contains("exists already");
    for (Path file : List.of(state, copy)) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    state = copy;
    assertThat(apply()).isEqualTo("No changes.\n");
  }

  @ParameterizedTest
  @CsvSource({
    "emptied,Damaged state",
    "cut,Damaged state",
    "flipped,does not match its checksum",
    "newer,State from a newer Loam"
  })
  void stateThatCannotBeTrustedIsLeftUntouchedAndNothingIsDone(String damage, String message)
      throws IOException {
    plainThings(1);
    apply();
    byte[] bytes = Files.readAllBytes(state);
    switch (damage) {
      case "emptied" -> bytes = new byte[0];
      case "cut" -> bytes = Arrays.copyOf(bytes, bytes.length / 2);
      case "newer" -> bytes[63] = 5;
      default ->
          bytes =
              new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1)
                  .replace("MARKER-token", "MARKER-t0ken")
                  .getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
    }
    Files.write(state, bytes);
    assertThat(agent("apply").expect(1)).contains(message);
    assertThat(changes()).hasSize(1);
    assertThat(state).hasBinaryContent(bytes);
  }

  @Test
  void aTaintedObjectIsKeptOnceItIsUntainted() {
    lab.set("after-checkpoint", Lab.Hook.FAIL);
    things("a: {name: a, note: two steps}");
    agent("apply").expect(1);
    List<String> made = lab.ids();
    onState("untaint", "lab_thing.a").expect(0);
    apply();
    assertThat(lab.ids()).isEqualTo(made).hasSize(1);
    assertThat(onState("untaint", "lab_thing.a").expect(1)).contains("not tainted");
  }

  @Test
  void aMistypedStateIsRefusedWhereTheRealOneIsNearAndInitStartsASecond() {
    plainThings(1);
    apply();
    for (Path typed :
        List.of(
            directory.resolve("stat.db"),
            Io.directory(directory.resolve("other")).resolve("state.db"))) {
      state = typed;
      for (InJvm command :
          List.of(agent("plan"), agent("apply"), agent("import", "lab_thing.t0", "id"))) {
        assertThat(command.expect(1))
            .contains(directory.resolve("state.db") + " manages resources of this configuration");
      }
      assertThat(typed).doesNotExist();
    }
    assertThat(changes()).containsExactly("create t0");

    onState("init").expect(0);
    apply();
    assertThat(onState("init").expect(0)).contains("exists already");
    assertThat(apply()).contains("No changes");
    assertThat(changes()).containsExactly("create t0", "create t0");
  }

  @Test
  void anotherConfigurationStartsItsOwnStateInTheSameDirectory() {
    plainThings(1);
    apply();
    config = directory.resolve("staging.yaml");
    state = directory.resolve("staging.db");
    things("t0: {name: staging}");

    apply();

    assertThat(lab.names()).containsExactly("staging", "t0");
    assertThat(directory.resolve("state.db-wal")).doesNotExist();
  }

  @Test
  void aProtectedResourceThatIsRenamedWithoutMovedGetsNoSecondObject() {
    things("a: {name: a, lifecycle: {prevent_destroy: true}}");
    apply();
    things("b: {name: a}", "c: {name: c}");

    assertThat(agent("plan").expect(1)).contains("If it is that resource under a new name");
    assertThat(agent("apply").expect(1)).contains("moved: {from: lab_thing.a, to: lab_thing.b}");
    assertThat(changes()).containsExactly("create a", "create c");

    write(
        "resource: {lab_thing: {b: {name: a}, c: {name: c}}}\n"
            + "moved: {from: lab_thing.a, to: lab_thing.b}");
    apply();
    assertThat(changes()).containsExactly("create a", "create c");
  }

  @Test
  void aNamesakeOfAProtectedResourceIsCreatedOnceThatIsForgotten() {
    things("a: {name: a, lifecycle: {prevent_destroy: true}}");
    apply();
    things("b: {name: a}");
    agent("apply").expect(1);

    onState("forget", "lab_thing.a").expect(0);
    apply();

    assertThat(changes()).containsExactly("create a", "create a");
  }
}
