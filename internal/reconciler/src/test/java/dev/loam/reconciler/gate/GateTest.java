package dev.loam.reconciler.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.reconciler.Arguments;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The safety rules as a table: a step and its evidence, and the objections that follow. */
class GateTest {
  private static final Value OBJECT =
      new Arguments("a", 1, 1, 1, 1, Optional.empty()).toValue(Value.of("1"));

  private static List<String> words(String cell) {
    return cell == null ? List.of() : List.of(cell.split(" +"));
  }

  /** An objection ends in ! if no approval lifts it, and in * if one approval serves many. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # step   | a cause for each harm | evidence                   | objections
          NONE     |                       | PROTECTED MANUAL_APPROVAL  |
          CREATE   |                       | PROTECTED                  |
          UPDATE   |                       | PROTECTED                  |
          FORGET   |                       | PROTECTED                  |
          RECREATE |                       |                            |
          RECREATE |                       | PROTECTED                  | PROTECTED
          # It was asked for.
          DELETE   | REMOVAL               |                            |
          REPLACE  | EDIT                  |                            |
          REPLACE  | TRIGGER               |                            |
          REPLACE  | REQUEST               |                            |
          REPLACE  | FAILED_CREATE         |                            |
          RETIRE   | UNFINISHED_CHANGE     |                            |
          UPDATE   | EDIT EDIT             |                            |
          UPDATE   | EDIT DRIFT            |                            | DRIFTED
          UPDATE   | DRIFT UPGRADE         |                            | DRIFTED CHANGED_BY_UPGRADE
          REPLACE  | DRIFT                 |                            | DRIFTED
          REPLACE  | UPGRADE               |                            | CHANGED_BY_UPGRADE
          REPLACE  | PROVIDER              |                            | CHANGED_BY_PROVIDER
          REPLACE  | RESTORE               |                            | NEEDS_APPROVAL
          REPLACE  | DRIFT                 | SAFE_TO_RECREATE           |
          REPLACE  | PROVIDER              | SAFE_TO_RECREATE           |
          REPLACE  | UPGRADE               | SAFE_TO_RECREATE           |
          UPDATE   | UPGRADE               | SAFE_TO_RECREATE           | CHANGED_BY_UPGRADE
          REPLACE  | RESTORE               | SAFE_TO_RECREATE           | NEEDS_APPROVAL
          REPLACE  | DRIFT                 | REVIEWED                   |
          # Protection yields to nothing.
          DELETE   | REMOVAL               | PROTECTED                  | PROTECTED!
          UPDATE   | EDIT                  | PROTECTED                  | PROTECTED!
          RETIRE   | UNFINISHED_CHANGE     | PROTECTED                  | PROTECTED!
          REPLACE  | EDIT                  | PROTECTED REVIEWED         | PROTECTED!
          REPLACE  | DRIFT                 | PROTECTED SAFE_TO_RECREATE | PROTECTED!
          REPLACE  | EDIT                  | NAME_TAKEN                 | ALREADY_EXISTS!
          # The object is ours.
          UPDATE   |                       | NEVER_MATCHED              | UNCONFIRMED
          RECREATE |                       | NEVER_MATCHED              | UNCONFIRMED
          REPLACE  | IMPORT                | NEVER_MATCHED REVIEWED     | UNCONFIRMED
          DELETE   | REMOVAL               | NEVER_MATCHED              | UNCONFIRMED
          DELETE   | REMOVAL               | OTHER_OWNER                | OWNED_BY_ANOTHER
          RETIRE   | UNFINISHED_CHANGE     | MAY_BE_CURRENT             | NEEDS_APPROVAL
          REPLACE  | FAILED_CREATE         | STILL_RUNNING              | NEEDS_APPROVAL
          # This is the right system, and the state is current.
          NONE     |                       | OTHER_TARGET               | TARGET_CHANGED*
          NONE     |                       | OLDER_PROVIDER             | PROVIDER_DOWNGRADED*
          CREATE   |                       | MANY_GONE REVIEWED         | MASS_DISAPPEARANCE*
          RECREATE |                       | MANY_GONE PROTECTED        | MASS_DISAPPEARANCE* PROTECTED
          NONE     |                       | STATE_RESTORED             |
          UPDATE   |                       | STATE_RESTORED             | NEEDS_APPROVAL*
          # One approval is enough.
          CREATE   |                       | MANUAL_APPROVAL            | NEEDS_APPROVAL
          REPLACE  | DRIFT                 | MANUAL_APPROVAL            | DRIFTED
          RETIRE   | UNFINISHED_CHANGE     | MANUAL_APPROVAL            |
          """)
  void aStepAndItsEvidenceDecideTheVerdict(
      Change.Action action, String causes, String facts, String expected) {
    List<Change.Harm> harms =
        words(causes).stream()
            .map(
                cause ->
                    new Change.Harm(List.of(AttributePath.of("size")), Cause.valueOf(cause), ""))
            .toList();
    Cause cause = harms.isEmpty() ? Cause.EDIT : harms.get(0).cause();
    Evidence evidence = new Evidence();
    words(facts).forEach(fact -> evidence.addIf(true, Evidence.Fact.valueOf(fact)));

    assertThat(
            Gate.judge(
                new Change(action, cause, Arguments.SCHEMA, OBJECT, OBJECT, "", harms, Set.of()),
                evidence,
                () -> ""))
        .map(
            objection ->
                objection.reason()
                    + switch (objection.kind()) {
                      case REFUSAL -> "!";
                      case SHARED -> "*";
                      case OWN -> "";
                    })
        .isEqualTo(words(expected));
  }

  @Test
  void secretsAreTakenOutOfValuesAndNotOutOfAdvice() {
    Change.Harm harm =
        new Change.Harm(List.of(AttributePath.of("size")), Cause.DRIFT, "It has billing in it.");
    Change change =
        new Change(
            Change.Action.DELETE,
            Cause.DRIFT,
            Arguments.SCHEMA,
            OBJECT,
            OBJECT,
            "",
            List.of(harm),
            Set.of());
    Evidence evidence =
        new Evidence().addIf(true, Evidence.Fact.OTHER_OWNER).hiding(Set.of("billing"));
    assertThat(Gate.judge(change, evidence, () -> "Forget a.billing_db.").get(0).message())
        .contains("It has (sensitive) in it.", "Forget a.billing_db.");
  }
}
