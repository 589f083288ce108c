package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest extends AgentFixture {
  private static final String SMALL =
      "{name: small, types: [lab_thing], require: after.size < 5, message: Keep it small}";
  private static final String NO_EVIL =
      "{name: no-evil, types: [lab_thing], require: \"after.?parent.orValue('') != 'evil'\"}";

  private Path policy;

  private void rules(String... rules) {
    policy = directory.resolve("policy.yaml");
    Io.io(
        () ->
            Files.move(
                Io.write(
                    directory.resolve("rules.draft"), "rules: [" + String.join(", ", rules) + "]"),
                policy,
                StandardCopyOption.ATOMIC_MOVE));
  }

  private InJvm judged(String command, Object... more) {
    return agent(command, "--policy", policy, List.of(more));
  }

  /** Saves things, and a value that is known only once it has been applied. */
  private void thingsAndLater(String value, String... lines) {
    things(lines);
    write(Io.read(config) + "\n  terraform_data: {later: {input: " + value + "}}");
  }

  @Test
  void anEditWithADeniedCreateDestroysNothingAndNoApprovalOverridesThat() {
    rules(SMALL);
    things("old: {name: old}");
    judged("apply").expect(0);
    things("big: {name: big, size: 9}", "fine: {name: fine}");

    assertThat(judged("plan").expect(1))
        .contains(
            "lab_thing.big: held: Policy rule small denies its create: Keep it small.",
            "lab_thing.old would be destroyed");
    assertThat(judged("apply", "--auto-approve").expect(1)).doesNotContain("agent approve");
    assertThat(onState("approve", "--all").expect(0)).contains("Nothing is waiting");
    judged("apply", "--auto-approve").expect(1);

    assertThat(lab.names()).containsExactly("fine", "old");
  }

  @ParameterizedTest
  @CsvSource({"evil,1,old", "good,0,new"})
  void anUnknownValueIsJudgedAtApplyBeforeTheEditDestroysAnything(
      String value, int status, String left) {
    rules(NO_EVIL);
    things("old: {name: old}");
    apply();
    thingsAndLater(value, "new: {name: new, parent: '${{ terraform_data.later.output }}'}");
    assertThat(judged("plan").expect(2))
        .contains("no-evil needs a value that is not known yet. It is judged at apply.");

    judged("apply").expect(status);

    assertThat(lab.names()).containsExactly(left);
  }

  @Test
  void aSavedPlanKeepsItsPolicy() {
    rules(NO_EVIL);
    thingsAndLater("evil", "new: {name: new, parent: '${{ terraform_data.later.output }}'}");
    judged("plan", "--out", directory.resolve("saved")).expect(2);

    onState("apply", directory.resolve("saved")).expect(1);

    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aReplacementThatDestroysFirstIsHeldWhileItsSuccessorIsUndecided() {
    rules(NO_EVIL);
    String user = "b: {name: b, parent: '${{ lab_thing.a.id }}'}";
    things("a: {name: a}", user);
    judged("apply").expect(0);
    things("a: {name: renamed}", user);

    String held = judged("apply").expect(1);

    assertThat(held).contains("would be destroyed first");
    assertThat(changes()).containsExactly("create a", "create b");
    onState("approve", token(held)).expect(0);
    judged("apply").expect(0);
    assertThat(lab.names()).containsExactly("b", "renamed");
  }

  @Test
  void aHoldIsApprovedAWarningStopsNothingAndAReplacementIsADeleteToo() {
    rules(
        "{name: keep, actions: [delete], require: \"before.name != 'a' || address != 'lab_thing.a'"
            + " || namespace != ''\", on_fail: hold}",
        "{name: noted, types: [lab_thing], require: has(after.note), on_fail: warn}");
    things("a: {name: a}");
    assertThat(judged("apply").expect(0)).contains("Policy rule noted warns of its create");
    things("a: {name: b, note: hello}");

    String held = judged("apply").expect(1);

    assertThat(held).contains("Policy rule keep holds its delete for approval");
    onState("approve", token(held)).expect(0);
    assertThat(judged("apply").expect(0)).doesNotContain("Warning");
    assertThat(lab.names()).containsExactly("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          after.note.size() > 3, on_fail: warn|It fails: no matching overload
          int(after.secret) > 3|The cause is not shown
          after.size != '1'|it compares int with string
          after.name != 1|it compares string with int
          after.facts.on|not known before the change is made
          size(after.password) > 20|denies its create: It requires size(after.password) > 20.
          int(after.parent) > 3|The cause is not shown
          """)
  void aRuleThatFailsOrCanNeverBeDecidedDeniesAndShowsNoSecret(String require, String message) {
    rules("{name: it, types: [lab_thing], require: " + require + "}");
    things("a: {name: a, secret: MARKER-a, password: MARKER-b, parent: '${{ var.pin }}'}");
    write(Io.read(config) + "\nvariable: {pin: {default: MARKER-c, sensitive: true}}");

    assertThat(judged("apply").expect(1) + onState("status").expect(0))
        .contains("denies its create", message)
        .doesNotContain("MARKER");

    assertThat(lab.names()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          types: [lab_thign], require: 'true'|Did you mean lab_thing?
          types: [lba_thing], require: 'true'|Did you mean lab_thing?
          types: [lab_thing], require: after.sise < 5|has no attribute sise there. Did you mean size?
          types: [lab_thing], require: '!has(after.secert)'|Did you mean secret?
          types: [lab_thing], require: "after.?nte.orValue('') == ''"|Did you mean note?
          types: [lab_thing], require: "cel.bind(it, before, it['nam'] == '')"|Did you mean name?
          require: '!has(after.secert)'|no attribute secert
          types: [lab_thing], require: aftr.size < 5|Did you mean after?
          types: [lab_thing], require: after.name.startWith('a')|Did you mean startsWith?
          types: [Thing], require: 'true'|whole names as Terraform has them
          types: [other_*], require: 'true'|whole names as Terraform has them
          types: [], require: 'true'|about nothing
          require: 1 + 1|must be true or false
          require: 'true', on_fail: block|deny, hold, warn
          require: 'true', actions: [replace]|a delete and a create
          require: after.size < 5, actions: [delete]|a delete has no after
          requires: 'true'|Did you mean require?
          """)
  void aMistakeInARuleIsRefusedWithItsLine(String rule, String message) {
    rules("{name: it, " + rule + "}");
    things("a: {name: a}");

    assertThat(judged("apply").expect(1)).contains("policy.yaml:1", message);

    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aRuleForAProviderThatIsNotAtHandIsLeftAloneAndThePolicyMayBeBesideTheConfiguration() {
    rules("{name: it, types: [google_container_cluster], require: '!after.enable_legacy_abac'}");
    things("a: {name: a}");
    config = directory;
    judged("apply").expect(0);
  }

  @Test
  void aRunningAgentReportsWhatBreaksANewRuleAndKeepsItsRulesWhileTheFileIsBroken() {
    rules();
    things("a: {name: a, size: 9}");
    int port = Io.freePort();
    try (InJvm run = judged("run", "--poll=1h", "--listen", port).awaitOutput("a: created")) {
      rules(SMALL);
      Waits.until(
          () ->
              assertThat(onState("status").expect(0))
                  .contains("lab_thing.a  ok  Policy rule small is broken by the object as it is"));

      Io.write(policy, "");
      run.awaitOutput("The last good policy stays in force");
      things("a: {name: a, size: 9}", "b: {name: b, size: 9}");
      run.awaitOutput("lab_thing.b: held");
      assertThat(Io.fetch(port, "/metrics"))
          .contains("loam_policy_refused 1", "reason=\"denied_by_policy\"");
      assertThat(changes()).containsExactly("create a");

      rules();
      run.awaitOutput("b: created");
      Waits.until(
          () ->
              assertThat(onState("status").expect(0))
                  .isEqualTo("lab_thing.a  ok\nlab_thing.b  ok\n"));
    }
  }
}
