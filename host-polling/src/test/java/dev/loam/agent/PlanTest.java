package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A plan says all that apply will do, and nothing else. */
class PlanTest extends AgentFixture {
  @Test
  void aChangeOfLifecycleOrOfAnOutputIsAChange() {
    things("a: {name: a}");
    apply();
    things("a: {name: a, lifecycle: {on_remove: keep}}");
    assertThat(agent("plan").expect(2)).contains("on_remove = destroy -> keep");
    apply();
    agent("plan").expect(0);
    write(
        "resource: {lab_thing: {a: {name: a, lifecycle: {on_remove: keep}}}}\n"
            + "output: {o: {value: 1}}");
    assertThat(agent("plan").expect(2)).contains("+ output o = 1");
    apply();
    agent("plan").expect(0);
  }

  @Test
  void onlyTheSecretInAValueIsHiddenAndOnlyTheChangedFieldIsShown() {
    String yaml =
        """
        variable: {pin: {default: MARKER, sensitive: true}}
        resource:
          terraform_data:
            d:
              input:
                containers:
                  - {name: side, image: "side:1"}
                  - {name: app, image: "app:%d", env: [{name: APP, value: app}, {name: PIN, value: "${{ var.pin }}"}]}
        """;
    write(yaml.formatted(1));
    assertThat(agent("plan").expect(2)).contains("\"value\": \"app\"").doesNotContain("MARKER");
    apply();
    write(yaml.formatted(2));
    assertThat(agent("plan").expect(2))
        .contains("\"image\" = \"app:1\" -> \"app:2\"")
        .doesNotContain("MARKER", "side:1");
  }

  @Test
  void oneRemovalThatIsRefusedStopsTheOthersInThePlanAndInTheApply() {
    things(
        "a: {name: a}",
        "b: {name: b, lifecycle: {prevent_destroy: true}}",
        "c: {name: c, parent: '${{ lab_thing.a.id }}', lifecycle: {prevent_destroy: true}}",
        "d: {name: d}");
    apply();
    things();
    assertThat(agent("plan").expect(1))
        .contains("lab_thing.d would be destroyed, but is held", "2 blocked, 2 held")
        .doesNotContain("will be destroyed");
    assertThat(agent("apply").expect(1)).contains("Nothing changed.");
  }

  @Test
  void aReplacementThatAProtectedDependantBlocksIsShownAsHeld() {
    String child =
        "c: {name: c, parent: '${{ lab_thing.a.id }}', lifecycle: {prevent_destroy: true}}";
    things("a: {name: a}", child);
    apply();
    things("a: {name: b}", child);
    assertThat(agent("plan").expect(1))
        .contains("lab_thing.a would be replaced, but is held")
        .doesNotContain("will be replaced");
  }

  @Test
  void aReplacementDoesNotTakeARemovedDependantFromUnderAProtectedUser() {
    things(
        "a: {name: a}",
        "b: {name: b, parent: '${{ lab_thing.a.id }}'}",
        "c: {name: c, parent: '${{ lab_thing.b.id }}', lifecycle: {prevent_destroy: true}}");
    apply();
    things("a: {name: a2}", "c: {name: c, lifecycle: {prevent_destroy: true}}");
    for (String command : List.of("plan", "apply")) {
      assertThat(agent(command).expect(1))
          .contains("lab_thing.b: blocked: It waits for lab_thing.c", "Nothing changed.");
    }
    assertThat(lab.names()).containsExactly("a", "b", "c");
  }

  @Test
  void aProvidersPasswordThatIsRotatedInventsNoChangeAndADeferredReadIsNamed() {
    String yaml =
        """
        provider:
          lab: [{}, {alias: app, api_key: "${{ lab_thing.role.secret }}"}]
        resource:
          lab_thing:
            role: {name: role, secret: %s}
            a: {name: a, provider: lab.app}
        data: {lab_lookup: {d: {name: a, provider: lab.app}}}
        """;
    lab.put(Map.of("id", "x", "name", "x", "size", "1"));
    write(
        yaml.replace("{name: a, provider: lab.app}}}", "{name: x, provider: lab.app}}}")
            .formatted("old"));
    apply();
    write(Io.read(config).replace("secret: old", "secret: new"));
    assertThat(agent("plan").expect(2))
        .contains("Plan: 1 to update.", "data.lab_lookup.d will be read during apply");
    assertThat(apply()).contains("Applied: 1 update.");
  }

  @Test
  void noRefreshGetsRidOfAnObjectThatCannotBeRead() {
    things("a: {name: a}");
    apply();
    onState("replace", "lab_thing.a").expect(0);
    lab.set("read", Lab.Hook.FAIL);
    agent("destroy").expect(1);
    assertThat(agent("plan", "--no-refresh").expect(2)).contains("will be replaced");
    agent("destroy", "--no-refresh").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aTargetBringsWhatItNeedsAndLeavesTheRest() {
    things("gone: {name: gone}", "kept: {name: kept}");
    apply();
    things(
        "a: {name: a}",
        "b: {name: b, parent: '${{ lab_thing.a.id }}'}",
        "c: {name: c}",
        "kept: {name: kept, size: 2}");
    assertThat(agent("plan", "--target=lab_thing.b").expect(2)).contains("Plan: 2 to create.");
    agent("apply", "--target=lab_thing.b").expect(0);
    assertThat(changes().subList(2, changes().size())).containsExactly("create a", "create b");
    assertThat(onState("status").expect(0)).containsPattern("lab_thing.kept +ok");
    assertThat(agent("apply", "--target=lab_thing.bb").expect(1))
        .contains("Did you mean lab_thing.b?");
    agent("destroy", "--target=lab_thing.a").expect(0);
    assertThat(lab.names()).containsExactly("gone", "kept");
  }

  @Test
  void aTargetedReplacementDoesNotPullAnObjectFromUnderItsDependant() {
    String child =
        "c: {name: c, parent: '${{ lab_thing.a.id }}', lifecycle: {prevent_destroy: true}}";
    things("a: {name: a}", child);
    apply();
    things("a: {name: b}", child);
    for (String command : List.of("plan", "apply")) {
      assertThat(agent(command, "--target=lab_thing.a").expect(1))
          .contains("lab_thing.c depends on it");
    }
    assertThat(lab.names()).containsExactly("a", "c");
  }

  @Test
  void aTargetedApplyMakesNoMoveOrRemovalOutsideIt() {
    things("a: {name: a}", "old: {name: o}", "r: {name: r}");
    apply();
    write(
        """
        resource: {lab_thing: {a: {name: a, size: 2}, new: {name: o}}}
        moved: [{from: lab_thing.old, to: lab_thing.new}]
        removed: [{from: lab_thing.r, lifecycle: {destroy: false}}]
        """);
    agent("apply", "--target=lab_thing.a").expect(0);
    apply();
    assertThat(changes().subList(3, changes().size())).containsExactly("update a");
  }

  @Test
  void removedLetsGoOfObjectsInOneStep() {
    things(
        "a: {name: a, lifecycle: {prevent_destroy: true}}",
        "f: {for_each: [x, y], name: '${{ each.key }}'}",
        "d: {name: d}");
    apply();
    write(
        """
        resource: {}
        removed:
          - {from: lab_thing.a, lifecycle: {destroy: false}}
          - {from: lab_thing.f, lifecycle: {destroy: false}}
          - {from: lab_thing.d}
        """);
    assertThat(agent("plan").expect(2)).contains("Plan: 1 to delete, 3 to forget.");
    apply();
    assertThat(lab.names()).containsExactly("a", "x", "y");
    agent("plan").expect(0);
  }

  @Test
  void aMisspeltRemovedEntryDoesNotLetItsObjectBeDestroyed() {
    things("database: {name: a}");
    apply();
    write("resource: {}\nremoved: [{from: lab_thing.databse, lifecycle: {destroy: false}}]");
    assertThat(agent("apply").expect(1)).contains("Did you mean lab_thing.database?");
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void replaceTriggeredByFollowsAnEditAndSurvivesAFailure() {
    String b = "b: {name: b, lifecycle: {replace_triggered_by: [lab_thing.a]}}";
    String c = "c: {name: c, lifecycle: {replace_triggered_by: [lab_thing.a.note]}}";
    things("a: {name: a}", "b: {name: b}", c);
    apply();
    things("a: {name: a}", b, c);
    assertThat(apply()).contains("No changes");
    lab.edit("a", "size", "9");
    assertThat(agent("plan").expect(2)).contains("Plan: 1 to update.");
    assertThat(apply()).contains("Applied: 1 update.");
    things("a: {name: a, size: 2}", b, c);
    assertThat(agent("plan").expect(2))
        .contains("lab_thing.b has a change in replace_triggered_by", "1 to replace, 1 to update");
    lab.set("delete", Lab.Hook.REJECT);
    agent("apply").expect(1);
    lab.clear("delete");
    assertThat(apply()).contains("Applied: 1 replace.");
    things("a: {name: a, size: 2, note: n}", b, c);
    assertThat(apply()).contains("2 replaces");
    agent("plan").expect(0);
  }

  @Test
  void showPrintsAStoredObjectWithoutItsSecrets() {
    things("a: {name: a, secret: MARKER-own, password: MARKER-quiet}");
    apply();
    assertThat(
            onState("show", "lab_thing.a").expect(0)
                + onState("show", "lab_thing.a", "--json").expect(0))
        .contains("size: 1", "token: (sensitive)", "\"name\":\"a\"")
        .doesNotContain("MARKER");
    assertThat(onState("show", "lab_thing.aa").expect(1)).contains("Did you mean lab_thing.a?");
  }

  @Test
  void aReplacementThatDestroysAndThenFailsDoesNotSayThatNothingChanged() {
    things("a: {name: a}");
    apply();
    things("a: {name: b}");
    lab.set("before-create", Lab.Hook.REJECT);

    assertThat(agent("apply").expect(1))
        .contains("Its old object has been destroyed")
        .doesNotContain("Nothing changed");
    assertThat(lab.names()).isEmpty();
  }
}
