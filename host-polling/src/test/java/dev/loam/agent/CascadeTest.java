package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.lab.Lab;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replacement deletes ahead of itself only what it is sure to replace, and can make again. */
class CascadeTest extends AgentFixture {
  private static final String USER =
      "user: {name: user, parent: '${{ lab_thing.other.name }}', depends_on: [lab_thing.base]}";

  @Test
  void anInputThatHasFailedIsNoReasonToDeleteItsUser() {
    things("base: {name: base}", "user: {name: user, parent: other, depends_on: [lab_thing.base]}");
    apply();
    lab.set("before-create.other", Lab.Hook.REJECT);
    things("base: {name: rebased}", "other: {name: other}", USER);
    assertThat(agent("apply").expect(1)).contains("waits for lab_thing.other, which failed");
    assertThat(lab.names()).containsExactly("rebased", "user");
  }

  @Test
  void anInputThatIsSlowIsWaitedFor() {
    things("base: {name: base}", "user: {name: user, parent: other, depends_on: [lab_thing.base]}");
    apply();
    lab.set("before-create.other", Lab.Hook.BLOCK);
    things("base: {name: rebased}", "other: {name: other}", USER);
    InJvm apply = agent("apply").awaitOutput("lab_thing.base: replaced");
    lab.clear("before-create.other");
    apply.expect(0);
    assertThat(lab.calls("delete")).containsExactly("delete base");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewOrImportedDependantCountsAsWhatItWillBe(boolean imported) {
    things("base: {name: base}", "user: {name: user, parent: other, depends_on: [lab_thing.base]}");
    apply();
    things("base: {name: rebased}", "other: {name: other, depends_on: [lab_thing.base]}", USER);
    if (imported) {
      lab.put(Map.of("id", "theirs", "name", "other", "size", "1"));
      write(Io.read(config) + "\nimport: [{to: lab_thing.other, id: theirs}]");
    }
    apply();
    assertThat(lab.calls("delete")).containsExactly("delete base");
    assertThat(lab.names()).containsExactly("other", "rebased", "user");
  }

  @ParameterizedTest
  @CsvSource({"a,b,1", "a,b,10", "x,y,1", "x,y,10"})
  void twoReplacementsWithADependantInCommonDoNotWaitForEachOther(
      String left, String right, int parallelism) {
    for (String suffix : List.of("1", "2")) {
      things(
          "a: {name: a" + suffix + "}",
          "b: {name: b" + suffix + "}",
          "x: {name: x, note: '${{ lab_thing.a.id }}', parent: '${{ lab_thing.a.name }}'}",
          "y: {name: y, note: '${{ lab_thing.b.id }}', parent: '${{ lab_thing.b.name }}'}",
          "d: {name: d, parent: '${{ lab_thing."
              + left
              + ".id }} ${{ lab_thing."
              + right
              + ".id }}'}");
      agent("apply", "--parallelism", parallelism).expect(0);
    }
    assertThat(lab.names()).containsExactly("a2", "b2", "d", "x", "y");
    assertThat(lab.calls("delete"))
        .hasSize(5)
        .containsSubsequence("delete d", "delete a1")
        .containsSubsequence("delete d", "delete b1");
  }

  @Test
  void aDependantWhoseCreateIsInDoubtCanBeResolvedWhileItHoldsAReplacement() {
    String other = "other: {name: other, depends_on: [lab_thing.base]}";
    lab.set("after-create.other", Lab.Hook.FAIL);
    things("base: {name: base}", other, USER);
    agent("apply").expect(1);
    things("base: {name: rebased}", other, USER);
    assertThat(agent("apply").expect(1))
        .contains("lab_thing.base: blocked: It waits for lab_thing.other");
    onState("resolve", "lab_thing.other", "--id", lab.only("other").get("id")).expect(0);
    apply();
    assertThat(lab.names()).containsExactly("other", "rebased", "user");
  }

  static IntStream seeds() {
    return IntStream.range(0, LongRun.ON ? 200 : 8);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyEditConvergesAndDestroysOnlyWhatItsPlanSaid(int seed) {
    Random random = new Random(seed);
    Map<Integer, String> blocks = new TreeMap<>();
    for (int round = 0; round < 4; round++) {
      edit(blocks, random, round == 0 ? 1 : 0.35);
      things(blocks.values().toArray(String[]::new));
      List<String> announced =
          agent("plan", "--json")
              .awaitEnd()
              .lines()
              .map(Json::parse)
              .filter(
                  event ->
                      List.of(Value.of("replace"), Value.of("delete"))
                          .contains(event.get("action")))
              .map(event -> event.get("address").asString().replace("lab_thing.", "delete "))
              .toList();
      int before = lab.calls("delete").size();
      agent("apply", "--auto-approve", "--parallelism", 1 + random.nextInt(4)).expect(0);
      assertThat(lab.calls("delete").stream().skip(before).map(call -> call.split("-", 2)[0]))
          .as(Io.read(config))
          .doesNotHaveDuplicates()
          .isSubsetOf(announced);
      assertThat(lab.names()).hasSameSizeAs(blocks.values());
      agent("plan").expect(0);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anApplyThatWasRefusedHalfWayLeavesNoObjectLostOrDoubled(int seed) {
    Random random = new Random(~seed);
    Map<Integer, String> blocks = new TreeMap<>();
    for (int round = 0; round < 4; round++) {
      edit(blocks, random, round == 0 ? 1 : 0.35);
      things(blocks.values().toArray(String[]::new));
      String hook =
          List.of("before-create", "update", "delete").get(random.nextInt(3))
              + ".t"
              + random.nextInt(8)
              + "-";
      Stream.of(0, 1).forEach(version -> lab.set(hook + version, Lab.Hook.REJECT));
      agent("apply", "--auto-approve").awaitEnd();
      Stream.of(0, 1).forEach(version -> lab.clear(hook + version));
    }
    agent("apply", "--auto-approve").expect(0);
    assertThat(lab.names()).hasSameSizeAs(blocks.values());
    agent("destroy").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  /** Rewrites, adds and removes some of eight things, each of which may use those before it. */
  private static void edit(Map<Integer, String> blocks, Random random, double share) {
    List<String> earlier = new ArrayList<>();
    List<String> gone = new ArrayList<>();
    Supplier<String> uses =
        () ->
            earlier.stream()
                .filter(any -> random.nextInt(4) == 0)
                .map(name -> "${{ " + name + (random.nextBoolean() ? ".id }}" : ".name }}"))
                .collect(joining("", "'x", "'"));
    for (int i = 0; i < 8; i++) {
      if (random.nextDouble() < share
          || gone.stream().anyMatch(blocks.getOrDefault(i, "")::contains)) {
        blocks.put(
            i,
            "t%d: {name: t%d-%d, parent: %s, note: %s, depends_on: %s, lifecycle: {create_before_destroy: %s}}"
                .formatted(
                    i,
                    i,
                    random.nextInt(2),
                    uses.get(),
                    uses.get(),
                    earlier.stream().filter(any -> random.nextInt(5) == 0).toList(),
                    random.nextInt(5) == 0));
        if (random.nextInt(5) == 0) {
          blocks.remove(i);
        }
      }
      (blocks.containsKey(i) ? earlier : gone).add("lab_thing.t" + i);
    }
  }

  @Test
  void aRenameOntoAnExistingObjectIsHeldBeforeAnythingIsDeleted() {
    write("resource: {lab_named: {a: {name: mine}}}");
    apply();
    lab.put(Map.of("id", "theirs", "name", "taken", "size", "1"));
    write("resource: {lab_named: {a: {name: taken}}}");
    assertThat(agent("apply").expect(1)).contains("exists already");
    assertThat(lab.names()).containsExactly("mine", "taken");
    write("resource: {lab_named: {a: {name: mine, parent: another}}}");
    assertThat(apply()).contains("1 replace");
  }

  @ParameterizedTest
  @CsvSource({"note,0", "parent,1"})
  void aResourceThatRefersToManyReplacedOnesIsNotPlannedForEach(String argument, int deletes) {
    for (String version : List.of("old", "new")) {
      List<String> lines =
          new ArrayList<>(
              IntStream.range(0, 40)
                  .mapToObj(i -> "t" + i + ": {name: " + version + i + "}")
                  .toList());
      lines.add(
          "all: {name: all, "
              + argument
              + ": '"
              + IntStream.range(0, 40)
                  .mapToObj(i -> "${{ lab_thing.t" + i + ".id }}")
                  .collect(Collectors.joining())
              + "'}");
      things(lines.toArray(String[]::new));
      agent("apply", "--auto-approve").expect(0);
    }
    assertThat(lab.names()).hasSize(41).noneMatch(name -> name.startsWith("old"));
    assertThat(lab.calls("delete all")).hasSize(deletes);
    assertThat(lab.calls("read all")).hasSizeLessThan(10);
  }

  @Test
  void aDependantIsNotDeletedForOneReplacementWhileAnotherThatItNeedsIsHeld() {
    for (String version : List.of("1", "2")) {
      things(
          "a: {name: a" + version + "}",
          "b: {name: b" + version + "}",
          "x: {name: x, parent: '${{ lab_thing.a.id }}', note: '${{ lab_thing.b.id }}'}",
          "y: {name: y, parent: '${{ lab_thing.b.id }}', note: '${{ lab_thing.a.id }}', lifecycle:"
              + " {prevent_destroy: true}}");
      agent("apply").expect(version.equals("1") ? 0 : 1);
    }
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void anApprovedReplacementGoesAheadAlthoughDeletingItsDependantChangesIt() {
    things("a: {name: a}", "b: {name: b, parent: '${{ lab_thing.a.id }}'}");
    apply();
    lab.edit("a", "parent", "by hand");
    agent("apply").expect(1);
    onState("approve", "lab_thing.a").expect(0);
    lab.set("after-delete.b", Lab.Hook.BLOCK);
    InJvm applying = agent("apply");
    lab.awaitCall("after-delete b");
    lab.edit("a", "note", "has no children");
    lab.clear("after-delete.b");
    assertThat(applying.expect(0)).contains("2 replaces");
    assertThat(lab.names()).containsExactly("a", "b");
  }
}
