package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code for_each} and {@code count}. */
class InstancesTest extends AgentFixture {
  private static final String FROM_DATA =
      """
      data: {lab_lookup: {n: {name: source}}}
      resource:
        lab_thing:
          c: {count: "${{ data.lab_lookup.n.size }}", name: "c${{ count.index }}"}
      """;

  private void keys(String collection) {
    things("f: {for_each: " + collection + ", name: '${{ each.key }}'}");
  }

  private void source(int size) {
    lab.put(Map.of("id", "source", "name", "source", "size", String.valueOf(size)));
  }

  @Test
  void addingOrRemovingOneKeyTouchesOnlyThatInstance() {
    keys("[a, b, c]");
    apply();
    keys("[d, c, a]");
    assertThat(agent("plan").expect(2))
        .contains(
            "+ lab_thing.f[\"d\"] will be created",
            "- lab_thing.f[\"b\"] will be destroyed",
            "Plan: 1 to create, 1 to delete.");
    apply();
    assertThat(changes().subList(3, changes().size()))
        .containsExactlyInAnyOrder("create d", "delete b");
  }

  @Test
  void instancesOfResourcesAndDataSourcesReferToEachOther() {
    write(
        """
        locals: {sizes: {a: {size: 2}, b.c: {size: 3}}}
        resource:
          lab_thing:
            f: {for_each: "${{ local.sizes }}", name: "${{ each.key }}", size: "${{ each.value.size }}"}
            g: {for_each: "${{ local.sizes }}", name: "g${{ each.key }}", parent: "${{ lab_thing.f[each.key].id }}"}
            h: {for_each: "${{ lab_thing.f.transformMap(k, v, v.size) }}", name: "h${{ each.value }}"}
            c: {count: 2, name: "c${{ count.index + 1 }}"}
        data:
          lab_lookup:
            d: {count: 2, name: "${{ lab_thing.c[count.index].name }}"}
        output:
          it: {value: ['${{ lab_thing.f["b.c"].size }}', "${{ data.lab_lookup.d.map(d, d.size) }}"]}
        """);
    apply();
    assertThat(lab.names()).containsExactly("a", "b.c", "c1", "c2", "ga", "gb.c", "h2", "h3");
    assertThat(lab.only("ga")).containsEntry("parent", lab.only("a").get("id"));
    assertThat(onState("output", "it").expect(0)).isEqualTo("[3,[1,1]]\n");
    agent("plan").expect(0);
    agent("destroy").expect(0);
    assertThat(changes()).containsSubsequence("delete ga", "delete a");
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void forEachTakesAnotherResourcesInstancesBeforeTheyExist() {
    things(
        "f: {for_each: [a, b], name: '${{ each.key }}'}",
        "g: {for_each: '${{ lab_thing.f }}', name: 'g${{ each.key }}', parent: '${{ each.value.id"
            + " }}'}");
    assertThat(agent("plan").expect(2)).contains("Plan: 4 to create.");
    apply();
    assertThat(lab.only("gb")).containsEntry("parent", lab.only("b").get("id"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lab_thing.f[\"a\"]", "lab_thing.f['a']", "lab_thing.f[a]"})
  void anInstanceHasAnAddressInEveryCommandWhateverTheShellDidToItsQuotes(String address) {
    keys("[a, b]");
    agent("apply", "--target", address).expect(0);
    assertThat(lab.names()).containsExactly("a");
    assertThat(onState("show", address).expect(0)).contains("# lab_thing.f[\"a\"]", "name: a");
    onState("replace", address).expect(0);
    onState("untaint", address).expect(0);
    onState("forget", address).expect(0);
    agent("import", address, lab.only("a").get("id")).expect(0);
    lab.edit("a", "parent", "drifted");
    agent("apply").expect(1);
    onState("approve", address).expect(0);
    apply();
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @Test
  void forgettingAResourceForgetsEachInstance() {
    keys("[a, b]");
    apply();
    onState("forget", "lab_thing.f").expect(0);
    things();
    assertThat(apply()).contains("No changes");
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @Test
  void movedAndImportTakeInstances() {
    things("old: {name: a}");
    apply();
    lab.put(Map.of("id", "theirs", "name", "b", "size", "1"));
    write(
        """
        resource: {lab_thing: {f: {for_each: [a, b], name: "${{ each.key }}"}}}
        moved: [{from: lab_thing.old, to: 'lab_thing.f["a"]'}]
        import: [{to: 'lab_thing.f["b"]', id: theirs}]
        """);
    apply();
    write(
        """
        resource: {lab_thing: {g: {for_each: [a, b], name: "${{ each.key }}"}}}
        moved: [{from: lab_thing.f, to: lab_thing.g}]
        """);
    assertThat(apply()).contains("2 moves");
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void renamingAResourceAndDroppingAKeyAtOnceRemovesOnlyThatKey() {
    keys("[a, b]");
    apply();
    write(
        """
        resource: {lab_thing: {g: {for_each: [a], name: "${{ each.key }}"}}}
        moved: [{from: lab_thing.f, to: lab_thing.g}]
        """);
    apply();
    assertThat(changes().subList(2, changes().size())).containsExactly("delete b");
  }

  @Test
  void aResourceThatGainsOrLosesACountKeepsItsObject() {
    things("a: {name: a}");
    apply();
    things("a: {name: a, count: 1}");
    assertThat(apply()).contains("lab_thing.a has moved to lab_thing.a[0]");
    things("a: {name: a}");
    apply();
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void aCollectionThatFailsRemovesNothing() {
    source(2);
    write(FROM_DATA);
    assertThat(agent("plan").expect(2)).contains("Plan: 2 to create.");
    apply();
    lab.remove("source");
    agent("plan").expect(1);
    agent("apply").expect(1);
    assertThat(lab.names()).containsExactly("c0", "c1");
    source(1);
    assertThat(agent("plan").expect(2)).contains("lab_thing.c[1] will be destroyed");
    apply();
    assertThat(lab.names()).containsExactly("c0", "source");
    lab.remove("source");
    agent("destroy").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void aCollectionThatIsUnknownIsNamedAndRemovesNothingInAPlan() {
    String yaml = "f: {for_each: ['${{ lab_thing.a.id }}'], name: f, note: '${{ each.key }}'}";
    things("a: {name: a}", yaml);
    apply();
    things("a: {name: b}", yaml);
    assertThat(agent("plan").expect(2))
        .contains("the instances of lab_thing.f will be known during apply")
        .doesNotContain("destroyed");
    apply();
    assertThat(lab.only("f")).containsEntry("note", lab.only("b").get("id"));
    agent("plan").expect(0);
  }

  @Test
  void aRunningAgentFollowsACollectionAndWaitsBeforeItRemoves() {
    source(1);
    write(FROM_DATA);
    try (InJvm run =
        agent("run", "--poll=50ms", "--removal-delay=1h").awaitOutput("c[0]: created")) {
      source(3);
      run.awaitOutput("c[2]: created");
      source(2);
      run.awaitOutput("lab_thing.c[2] is due to be destroyed");
      source(3);
      Waits.until(
          () ->
              assertThat(onState("status").expect(0).lines())
                  .allMatch(line -> line.endsWith("ok")));
      lab.remove("source");
      run.awaitOutput("data.lab_lookup.n: failed");
    }
    assertThat(changes()).containsExactlyInAnyOrder("create c0", "create c1", "create c2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          for_each: ['${{ var.pin }}']           | is made from a secret
          for_each: '${{ {var.pin: 1} }}'        | is made from a secret
          for_each: ['${{ lab_thing.a.token }}'] | is made from a secret
          count: '${{ size(var.pin) }}'          | is made from a secret
          for_each: null                         | For no instances, write []
          for_each: abc                          | must be a map or a list of strings
          for_each: [{a: 1}]                     | make it a map
          count: -1                              | whole number of at least 0
          count: 1.5                             | whole number of at least 0
          count: null                            | whole number of at least 0
          count: 99999999999                     | past the limit of 200000 instances
          count: 1, for_each: [a]                | both count and for_each
          count: 0, note: '${{ each.key }}'      | there is no each.key here
          count: 0, note: '${{ var.pim }}'       | Did you mean pin?
          """)
  void aBadCollectionIsRefusedAndNothingIsRemoved(String collection, String message) {
    things("a: {name: a}", "f: {for_each: [x], name: f}");
    apply();
    write(
        "variable: {pin: {default: MARKER, sensitive: true}}\n"
            + "resource: {lab_thing: {a: {name: a}, f: {name: f, "
            + collection
            + "}}}");
    assertThat(agent("apply").expect(1)).contains("agent.yaml:2", message).doesNotContain("MARKER");
    assertThat(lab.names()).containsExactly("a", "f");
  }

  @Test
  void aValueMayBeSecretWhereItsKeyIsNot() {
    write(
        """
        variable: {pin: {default: MARKER, sensitive: true}}
        resource:
          lab_thing:
            f: {for_each: {a: "${{ var.pin }}", b: open}, name: "${{ each.key }}", note: "${{ each.value }}"}
        """);
    assertThat(agent("plan").expect(2)).contains("note = \"open\"").doesNotContain("MARKER");
  }

  @Test
  void aLoopOverInstancesIsOnlyAsSecretAndAsUnknownAsWhatItReads() {
    things(
        "c: {count: 2, name: 'c${{ count.index }}'}",
        "f: {for_each: '${{ lab_thing.c.map(c, c.name) }}', name: 'f${{ each.key }}'}",
        "g: {name: g, note: \"${{ lab_thing.f.map(k, lab_thing.f[k].name).sort().join() +"
            + " string(lab_thing.f['c0'].size + size(lab_thing.c)) }}\"}",
        "h: {name: h, note: '${{ json.encode(lab_thing.c.map(c, c)) }}'}",
        "i: {name: i, note: '${{ lab_thing.c.map(c, c.token).join() }}'}");
    apply();
    assertThat(lab.only("g")).containsEntry("note", "fc0fc13");
    assertThat(lab.only("h").get("note")).contains("MARKER-token");
    assertThat(agent("plan", "--destroy").expect(2)).contains("fc0fc13").doesNotContain("MARKER");
    things("c: {count: 2, name: c}", "f: {name: '${{ lab_thing.c.map(c, c.nmae)[0] }}'}");
    assertThat(agent("plan").expect(1)).contains("Did you mean name?");
  }
}
