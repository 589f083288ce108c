package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One cause is one hold, and its token covers what the hold showed and nothing else. */
class ApprovalTest extends AgentFixture {
  private InJvm typing(String lines, Object... arguments) {
    return InJvm.onATerminal(
        lines, providers, environment, "agent", List.of(arguments), "--state", state);
  }

  @Test
  void theTokenOfAReplacementDoesNotApproveTheDeleteThatHasTakenItsPlace() {
    things("a: {name: a}");
    apply();
    things("a: {name: b}");
    try (InJvm run = agent("run", "--max-removals=0")) {
      String token = token(run.awaitOutput("agent approve").output());
      things();
      Waits.until(
          () ->
              assertThat(onState("status").expect(0))
                  .contains("agent approve")
                  .doesNotContain(token));
      assertThat(onState("approve", token).expect(1)).contains("No hold has the token");
    }
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void anApprovalThatCameBeforeAnEditDoesNotCoverWhatThatAdds() {
    plainThings(8);
    apply();
    plainThings(2);
    onState("approve", token(agent("apply").expect(1))).expect(0);
    plainThings(1);
    assertThat(agent("apply").expect(1)).contains("7 objects");
    assertThat(lab.names()).hasSize(8);
  }

  @Test
  void aTokenDependsOnNeitherPathsNorUnrelatedDrift() throws IOException {
    plainThings(8);
    apply();
    plainThings(2);
    String token = token(agent("apply").expect(1));
    lab.edit("t0", "size", "5");
    lab.edit("t7", "size", "5");
    onState("backup", directory.resolve("moved.db")).expect(0);
    state = directory.resolve("moved.db");
    config = Files.move(config, Io.directory(directory.resolve("elsewhere")).resolve("agent.yaml"));
    assertThat(token(agent("apply").expect(1))).isEqualTo(token);
  }

  @Test
  void anAddressOrAllShowsWhatItCoversAndAsksOnATerminal() {
    plainThings(7);
    apply();
    plainThings(1);
    agent("apply").expect(1);
    assertThat(typing("no", "approve", "lab_thing.t3").expect(1))
        .contains("lab_thing.t6: delete", "Approve this?");
    assertThat(typing("", "approve", "--all").expect(1)).contains("lab_thing.t6: delete");
    agent("apply").expect(1);
    typing("yes", "approve", "--all").expect(0);
    assertThat(apply()).contains("6 deletes");
  }

  @Test
  void onATerminalApplyShowsThePlanAndAsksBeforeItChangesAnything() {
    things("a: {name: a}", "b: {name: b}");
    apply();
    things("a: {name: a, size: 2}");
    assertThat(typing("no", "apply", config).expect(1))
        .containsSubsequence(
            "lab_thing.a will be updated", "lab_thing.b will be destroyed", "Make these changes?");
    assertThat(changes()).hasSize(2);
    assertThat(typing("yes", "apply", config).expect(0))
        .containsOnlyOnce("Only \"yes\"")
        .contains("Applied: 1 delete, 1 update.");
    things("a: {name: a, size: 3}");
    assertThat(typing("", "apply", config).expect(0)).doesNotContain("Only \"yes\"");
    typing("no", "destroy", config).expect(1);
    assertThat(lab.names()).containsExactly("a");
    typing("", "destroy", config, "--auto-approve").expect(0);
  }

  @Test
  void oneYesCoversAHoldAndAnyNumberOfRemovalsThatWereShown() {
    plainThings(8);
    apply();
    lab.edit("t0", "parent", "by hand");
    plainThings(1);
    assertThat(typing("yes", "apply", config).expect(0))
        .containsOnlyOnce("Only \"yes\"")
        .contains("approve the hold of lab_thing.t0", "Applied: 7 deletes, 1 replace.");
  }

  @Test
  void onATerminalADeleteThatThePlanCouldNotShowIsAskedAboutInItsTurn() {
    String instances = "f: {for_each: ['${{ lab_thing.a.id }}'], name: f}";
    things("a: {name: a}", instances);
    apply();
    things("a: {name: a2}", instances);
    assertThat(typing("yes\nno", "apply", config).expect(1))
        .containsSubsequence("Make these changes?", "Go on");
    assertThat(lab.calls("delete")).containsExactly("delete a");
  }

  @Test
  void aRebuiltSystemIsOneHoldThatIsApprovedOnce() {
    things(
        "db: {count: 4, name: 'db${{ count.index }}', lifecycle: {prevent_destroy: true}}",
        "s: {count: 4, name: 's${{ count.index }}', parent: '${{ lab_thing.db[count.index].id"
            + " }}'}");
    apply();
    lab.ids().forEach(lab::remove);
    assertThat(agent("apply").expect(1))
        .contains(
            "lab_thing.db[3]: recreate. It is protected, and it is gone",
            "lab_thing.s[3]: recreate",
            "1 held");
    assertThat(applyApproving()).contains("8 recreates");
  }

  @Test
  void anOlderProviderIsOneHoldThatIsApprovedOnce() {
    plainThings(8);
    providers = List.of(new ProviderDefinition(new LabProvider(), "2.0.0"));
    apply();
    providers = List.of(new ProviderDefinition(new LabProvider(), "1.0.0"));
    assertThat(applyApproving()).contains("No changes");
    agent("plan").expect(0);
  }

  @Test
  void whenOneApprovedDeleteFailsTheStatusIsCurrentAndTheRestStaysApproved() {
    things(
        "base: {name: base}",
        "t: {count: 6, name: 't${{ count.index }}', parent: '${{ lab_thing.base.id }}'}");
    apply();
    things();
    agent("apply", "--max-removals=0").expect(1);
    onState("approve", "--all").expect(0);
    lab.set("delete.t3", Lab.Hook.REJECT);
    agent("apply", "--max-removals=0").expect(1);
    assertThat(onState("status").expect(0).lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains("lab_thing.base", "It waits for lab_thing.t[3], which failed."),
            line -> assertThat(line).contains("lab_thing.t[3]", "failed"));
    lab.clear("delete.t3");
    agent("apply", "--max-removals=0").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void afterARestoreNothingChangesUntilThePlanIsApproved() {
    things(
        "password: {name: password}",
        "user: {name: user, secret: '${{ lab_thing.password.token }}'}");
    apply();
    Map<String, String> retired = lab.only("password");
    onState("backup", directory.resolve("copy.db")).expect(0);
    onState("replace", "lab_thing.password").expect(0);
    apply();
    lab.put(retired);
    String current = lab.only("user").get("secret");
    onState("restore", directory.resolve("copy.db")).expect(0);
    try (InJvm run = agent("run", "--poll=50ms")) {
      String token = token(run.awaitOutput("agent approve").output());
      assertThat(run.output()).contains("restored from a backup").doesNotContain("MARKER");
      awaitPolls("user");
      assertThat(lab.only("user")).containsEntry("secret", current);
      onState("approve", token).expect(0);
      run.awaitOutput("lab_thing.user: updated");
      lab.edit("user", "size", "9");
      Waits.until(() -> assertThat(lab.only("user")).containsEntry("size", "1"));
    }
  }

  @Test
  void aRestoredStateWhosePlanIsEmptyNeedsNoApproval() {
    plainThings(1);
    apply();
    onState("backup", directory.resolve("copy.db")).expect(0);
    onState("restore", directory.resolve("copy.db")).expect(0);
    assertThat(apply()).contains("No changes");
    plainThings(2);
    apply();
  }

  @Test
  void runNeverStartsAState() {
    plainThings(1);
    assertThat(typing("", "run", config).expect(1)).contains("never starts one", "restore", "init");
    assertThat(state).doesNotExist();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void statusShowsAnApprovedHoldAsWaitingAndAHoldCallsNoNameTakenThatTheEditFrees() {
    String yaml =
        "locals: {n: %s}\n"
            + "resource: {lab_named: {a: {count: '${{ size(local.n) }}', name: '${{"
            + " local.n[count.index] }}'}}}";
    write(yaml.formatted("[x, y]"));
    apply();
    write(yaml.formatted("[y]"));
    String held = agent("apply", "--max-removals=1").expect(1);
    assertThat(held).doesNotContain("exists already");

    assertThat(onState("approve", token(held)).expect(0)).contains("run apply");
    assertThat(onState("status").expect(0))
        .contains("It is approved")
        .doesNotContain("held", "blocked");
  }

  @Test
  void aHoldThatEachPollFindsAgainIsPrintedOnce() {
    String yaml = "resource: {lab_named: {a: {name: a}%s}}";
    write(yaml.formatted(""));
    apply();
    lab.put(Map.of("id", "theirs", "name", "b", "size", "1"));
    write(yaml.formatted(", b: {name: b}"));
    try (InJvm run = agent("run", "--poll=20ms")) {
      Waits.until(() -> assertThat(lab.calls("read a")).hasSizeGreaterThan(20));
      assertThat(run.output()).containsOnlyOnce("exists already");
    }
  }
}
