package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Plan;
import dev.loam.api.Resource;
import dev.loam.api.ResourceOptions;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A destructive step goes ahead only if it was asked for, the object is ours, and the system is
 * right.
 */
class DestructionTest extends AgentFixture {
  record Layout(@Replaces String zone, String label) {}

  record Topic(
      String name,
      int partitions,
      @Default("7") int retention,
      Optional<Layout> layout,
      @Replaces Optional<Secret<String>> key) {}

  /** Partitions can only grow, and a shorter retention loses messages. */
  static final class Topics implements Updatable<Topic, None> {
    final Map<String, Topic> stored = new ConcurrentHashMap<>();
    final List<String> changes = new CopyOnWriteArrayList<>();

    @Override
    public None create(Topic spec, Context context) {
      changes.add("create");
      stored.put(spec.name(), spec);
      return None.NONE;
    }

    @Override
    public None update(Topic spec, State<Topic, None> prior, Context context) {
      changes.add("update");
      stored.put(spec.name(), spec);
      return None.NONE;
    }

    @Override
    public Optional<State<Topic, None>> read(State<Topic, None> last, Context context) {
      return Optional.ofNullable(stored.get(last.spec().name())).map(last::withSpec);
    }

    @Override
    public void delete(State<Topic, None> last, Context context) {
      changes.add("delete");
      stored.remove(last.spec().name());
    }

    static void plan(Plan<Topic, None, None> plan) {
      if (plan.prior().isPresent() && plan.spec().isPresent()) {
        Topic was = plan.prior().get().spec();
        if (plan.spec().get().partitions() < was.partitions()) {
          plan.replaceOn("partitions");
        }
        if (plan.spec().get().retention() < was.retention()) {
          plan.destructiveOn("retention", "Older messages are deleted.");
        }
      }
    }
  }

  private final Topics topics = new Topics();

  private void provideTopics(Consumer<ResourceOptions<Topic, None, None>> options) {
    providers =
        InJvm.of(
            new AdHoc(
                "queue",
                registry ->
                    options.accept(
                        registry
                            .resource("topic", Topics.class, () -> topics)
                            .plan(Topics::plan))));
  }

  private void topic(String arguments) {
    write("resource: {queue_topic: {t: {name: t, " + arguments + "}}}");
  }

  /** Applies a topic, and then changes it behind the agent's back. */
  private void driftedTopic(String arguments, int partitions, int retention, Layout layout) {
    provideTopics(options -> {});
    topic(arguments);
    apply();
    topics.changes.clear();
    topics.stored.put(
        "t", new Topic("t", partitions, retention, Optional.ofNullable(layout), Optional.empty()));
  }

  @Test
  void aReplacementForDriftIsHeldUnderRunAndOneApprovalLetsItGoAtOnce() {
    driftedTopic("partitions: 2", 5, 7, null);
    assertThat(agent("plan").expect(1))
        .contains("would be replaced, but is held", "partitions = 5 -> 2");
    try (InJvm run = agent("run", "--poll=50ms", "--removal-delay=1h")) {
      String token = token(run.awaitOutput(" --state " + state).output());
      assertThat(run.output()).contains("partitions from 5 to 2", "The cause is drift");
      assertThat(topics.changes).isEmpty();
      Waits.until(() -> onState("approve", token).expect(0));
      run.awaitOutput("queue_topic.t: replaced");
    }
    assertThat(onState("audit").expect(0))
        .contains("deleting, caused by drift (partitions), and approved");
  }

  @Test
  void anApprovalIsForTheValuesThatWereShown() {
    driftedTopic("partitions: 2", 5, 7, null);
    agent("apply").expect(1);
    onState("approve", "--all").expect(0);
    topics.stored.put("t", new Topic("t", 9, 7, Optional.empty(), Optional.empty()));
    assertThat(agent("apply").expect(1)).contains("partitions from 9 to 2");
    assertThat(topics.changes).isEmpty();
  }

  @Test
  void anEditThatWouldReplaceOnlyBecauseOfDriftIsHeldButOneThatWouldAnywayIsNot() {
    driftedTopic("partitions: 2", 5, 7, null);
    topic("partitions: 3");
    assertThat(agent("apply").expect(1)).contains("The cause is drift");
    topic("partitions: 1");
    apply();
    assertThat(topics.changes).containsExactly("delete", "create");
    assertThat(onState("audit").expect(0))
        .contains("deleting, caused by an edit to the configuration (partitions)");
  }

  @Test
  void anEditToOneMemberOfAnObjectDoesNotAskForWhatDriftInAnotherForces() {
    driftedTopic("partitions: 2, layout: {zone: a, label: x}", 2, 7, new Layout("b", "x"));
    topic("partitions: 2, layout: {zone: a, label: y}");
    assertThat(agent("apply").expect(1)).contains("layout.zone from \"b\" to \"a\"");
    assertThat(topics.changes).isEmpty();
  }

  @Test
  void acceptingOneOfTwoDriftsDoesNotAskForTheOther() {
    driftedTopic("partitions: 2, layout: {zone: a, label: x}", 5, 7, new Layout("b", "x"));
    topic("partitions: 2, layout: {zone: b, label: x}");
    assertThat(agent("apply").expect(1)).contains("partitions from 5 to 2");
    topic("partitions: 5, layout: {zone: b, label: x}");
    assertThat(apply()).contains("No changes");
  }

  @Test
  void ceasingToIgnoreAnArgumentAppliesAnEditButNotDrift() {
    String ignoring = ", lifecycle: {ignore_changes: partitions}";
    driftedTopic("partitions: 2" + ignoring, 5, 7, null);
    apply();
    topic("partitions: 2");
    assertThat(agent("apply").expect(1)).contains("The cause is drift");
    topic("partitions: 5" + ignoring);
    apply();
    topic("partitions: 1" + ignoring);
    apply();
    topic("partitions: 1");
    assertThat(apply()).contains("1 replace");
  }

  @Test
  void anIgnoredEditDoesNotAskForWhatLaterDriftForces() {
    String ignoring = ", lifecycle: {ignore_changes: partitions}";
    driftedTopic("partitions: 2" + ignoring, 5, 7, null);
    topic("partitions: 3" + ignoring);
    apply();
    topic("partitions: 3");
    assertThat(agent("apply").expect(1)).contains("The cause is drift");
    assertThat(topics.changes).isEmpty();
  }

  @Test
  void repairingWhatIsSafeToMakeAgainDeletesNoDependantOnAGuess() {
    things(
        "a: {name: a, lifecycle: {replace_on_drift: true}}",
        "b: {name: b, parent: '${{ lab_thing.a.id }}'}");
    apply();
    lab.edit("a", "parent", "by hand");
    lab.set("before-create.a", Lab.Hook.REJECT);
    agent("apply").expect(1);
    assertThat(lab.calls("delete")).containsExactly("delete a");
  }

  @Test
  void anImportUnderAnotherAliasOfTheSameSystemHoldsTheRemoval() {
    things("old: {name: a}");
    apply();
    write(
        "provider: {lab: [{}, {alias: two}]}\n"
            + "resource: {lab_thing: {new: {name: a, provider: lab.two}}}\n"
            + "import: [{to: lab_thing.new, id: "
            + lab.only("a").get("id")
            + "}]");
    assertThat(agent("apply").expect(1))
        .contains("lab_thing.new is waiting to import the same object");
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void aRemovalWaitsForAnImportOfItsTypeThatFails() {
    things("old: {name: a}");
    apply();
    lab.put(Map.of("id", "other", "name", "b", "size", "1"));
    lab.set("read.b", Lab.Hook.REJECT);
    write("resource: {lab_thing: {new: {name: b}}}\nimport: [{to: lab_thing.new, id: other}]");
    assertThat(agent("apply").expect(1))
        .contains("lab_thing.new may be waiting to import the same object");
    assertThat(lab.names()).containsExactly("a", "b");
    lab.remove("other");
    assertThat(agent("apply").expect(1)).contains("It waits for lab_thing.new, which failed");
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void approvingAnotherTargetDoesNotApproveADestroyThatItDidNotShow() {
    things("a: {name: a}");
    apply();
    Lab elsewhere = new Lab(directory.resolve("elsewhere"));
    elsewhere.put(lab.only("a"));
    environment.put("LAB_DIRECTORY", elsewhere.directory().toString());
    onState("approve", token(agent("apply").expect(1))).expect(0);
    String held = agent("destroy").expect(1);
    assertThat(held).contains("lab_thing.a would be destroyed", "now points at another system");
    assertThat(elsewhere.names()).containsExactly("a");
    onState("approve", token(held)).expect(0);
    agent("destroy").expect(0);
    assertThat(elsewhere.names()).isEmpty();
  }

  @Test
  void aHoldShowsNeitherValueOfASecret() {
    driftedTopic("partitions: 2, key: MARKER-one", 2, 7, null);
    topics.stored.put(
        "t", new Topic("t", 2, 7, Optional.empty(), Optional.of(Secret.of("MARKER-two"))));
    assertThat(agent("apply").expect(1) + onState("status").expect(0))
        .contains("key from (sensitive) to (sensitive)")
        .doesNotContain("MARKER");
  }

  @Test
  void anUpdateThatLosesDataIsJudgedAsAReplacementIs() {
    driftedTopic("partitions: 2", 2, 30, null);
    assertThat(agent("apply").expect(1))
        .contains("retention from 30 to 7", "Older messages are deleted.", "The cause is drift");
    topic("partitions: 2, retention: 3, lifecycle: {prevent_destroy: true}");
    assertThat(agent("apply").expect(1)).contains("it is protected");
    assertThat(topics.changes).isEmpty();
    topic("partitions: 2, retention: 3");
    assertThat(apply()).contains("1 update");
  }

  @ParameterizedTest
  @ValueSource(strings = {"author", "resource", "provider"})
  void whatIsSafeToMakeAgainIsReplacedForDriftAndMadeAgainInAnyNumber(String whoSays) {
    provideTopics(
        options -> {
          if (whoSays.equals("author")) {
            options.replaceOnDrift();
          }
        });
    UnaryOperator<String> lifecycle =
        who -> who.equals(whoSays) ? "lifecycle: {replace_on_drift: true}" : "lifecycle: {}";
    write(
        "provider: {queue: {"
            + lifecycle.apply("provider")
            + "}}\nresource: {queue_topic: {"
            + IntStream.range(0, 8)
                .mapToObj(
                    i ->
                        "t"
                            + i
                            + ": {name: t"
                            + i
                            + ", partitions: 2, "
                            + lifecycle.apply("resource")
                            + "}")
                .collect(joining(", "))
            + "}}");
    apply();
    topics.stored.clear();
    topics.stored.put("t0", new Topic("t0", 5, 7, Optional.empty(), Optional.empty()));
    assertThat(apply()).contains("7 recreates, 1 replace");
  }

  @Test
  void aDependantThatHasDriftedHoldsTheReplacementThatWouldTakeItAlong() {
    things("a: {name: a}", "b: {name: b, note: '${{ lab_thing.a.name }}'}");
    apply();
    lab.edit("b", "parent", "by hand");
    things("a: {name: a2}", "b: {name: b, note: '${{ lab_thing.a.name }}'}");
    assertThat(agent("apply").expect(1))
        .contains("lab_thing.a: blocked: It waits for lab_thing.b", "The cause is drift");
    assertThat(lab.calls("delete")).isEmpty();
    onState("approve", "lab_thing.a").expect(0);
    apply();
    assertThat(lab.names()).containsExactly("a2", "b");
  }

  @Test
  void aSampleThatCannotBeReadAllowsNothing() {
    plainThings(30);
    apply();
    lab.ids().forEach(lab::remove);
    IntStream.range(3, 30).forEach(i -> lab.set("read.t" + i, Lab.Hook.FAIL));
    assertThat(agent("apply").expect(1))
        .contains("could not be read", "2 blocked, 27 failed, 1 held");
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void theLastOfAFewObjectsIsNotDestroyedWhereAllTheOthersAreGone() {
    things("a: {name: a}", "b: {name: b}", "c: {name: c}");
    apply();
    Stream.of("b", "c").forEach(name -> lab.remove(lab.only(name).get("id")));
    things("b: {name: b, lifecycle: {noop: true}}", "c: {name: c, lifecycle: {noop: true}}");
    assertThat(agent("apply").expect(1)).contains("2 of 2 other objects checked");
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void aNewResourceIsNotMadeInAChangedTarget() {
    plainThings(1);
    apply();
    environment.put("LAB_DIRECTORY", directory.resolve("elsewhere").toString());
    plainThings(2);
    assertThat(agent("apply").expect(1)).contains("1 blocked, 1 held");
    assertThat(new Lab(directory.resolve("elsewhere")).names()).isEmpty();
  }

  @Test
  void anInterruptedCreateIsNotRepeatedInASystemThatHasLostTheOthers() {
    plainThings(8);
    apply();
    Io.write(config, Io.read(config) + "\n  lab_keyed: {k: {name: k}}");
    lab.set("after-create.k", Lab.Hook.FAIL);
    agent("apply").expect(1);
    lab.clear("after-create.k");
    lab.ids().forEach(lab::remove);
    assertThat(agent("apply").expect(1)).contains("8 blocked, 1 held");
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void theImportCommandAndResolveRefuseTheWrongObject() {
    lab.put(Map.of("id", "prod", "name", "prod", "size", "1"));
    things("a: {name: a}");
    assertThat(agent("import", "lab_thing.a", "prod").expect(1))
        .contains("name from \"prod\" to \"a\"");
    lab.set("after-create", Lab.Hook.FAIL);
    agent("apply").expect(1);
    onState("resolve", "lab_thing.a", "--id", "prod").expect(0);
    assertThat(agent("apply").expect(1)).contains("The import is refused");
    assertThat(agent("destroy").expect(1)).contains("The import is refused");
    onState("resolve", "lab_thing.a", "--id", lab.only("a").get("id")).expect(0);
    agent("destroy").expect(0);
    assertThat(lab.names()).containsExactly("prod");
  }

  @Test
  void anObjectFromATerraformStateIsNotReplacedUntilItHasMatched() {
    lab.put(Map.of("id", "one", "name", "prod", "size", "1"));
    things("a: {name: staging}");
    agent(
            "import",
            "--tfstate",
            Io.write(
                directory.resolve("old.tfstate"),
                """
                {"version": 4, "resources": [{"mode": "managed", "type": "lab_thing", "name": "a",
                  "instances": [{"attributes": {"id": "one", "name": "prod", "size": 1}}]}]}
                """))
        .expect(0);
    assertThat(agent("apply").expect(1)).contains("has not matched its configuration");
    agent("destroy").expect(1);
    things("a: {name: prod}");
    apply();
    agent("destroy").expect(0);
    assertThat(changes()).containsExactly("delete prod");
  }

  @Test
  void twoImportsOfOneObjectLeaveOneOwner() {
    lab.put(Map.of("id", "one", "name", "a", "size", "1"));
    write(
        "resource: {lab_thing: {a: {name: a}, b: {name: a}}}\n"
            + "import: [{to: lab_thing.a, id: one}, {to: lab_thing.b, id: one}]");
    assertThat(agent("apply").expect(1))
        .contains("1 import", "already manages this object", "1 held");
  }

  @Test
  void anObjectIsHandedOverWithMovedAsItsHoldSays() {
    things("old: {name: a}");
    apply();
    String successor =
        "resource: {lab_thing: {new: {name: a}}}\nimport: [{to: lab_thing.new, id: "
            + lab.only("a").get("id")
            + "}]\n";
    write(successor);
    assertThat(agent("apply").expect(1))
        .contains("lab_thing.new is waiting to import the same object", "with moved");
    write(successor + "moved: [{from: lab_thing.old, to: lab_thing.new}]");
    apply();
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void aDeposedObjectThatTakesTheNewObjectWithItIsAFailure() {
    Overwritten one = new Overwritten();
    providers =
        InJvm.of(
            new AdHoc(
                "queue", registry -> registry.resource("topic", Overwritten.class, () -> one)));
    write(
        "resource: {queue_topic: {t: {zone: a, label: x, lifecycle: {create_before_destroy:"
            + " true}}}}");
    apply();
    write(
        "resource: {queue_topic: {t: {zone: b, label: x, lifecycle: {create_before_destroy:"
            + " true}}}}");
    assertThat(agent("apply").expect(1)).contains("deleted the new object too");
    assertThat(apply()).contains("1 recreate");
    assertThat(one.exists).isTrue();
  }

  /** Every create writes the one object that there is, and nothing tells that. */
  static final class Overwritten implements Resource<Layout, None> {
    volatile boolean exists;

    @Override
    public None create(Layout spec, Context context) {
      exists = true;
      return None.NONE;
    }

    @Override
    public Optional<State<Layout, None>> read(State<Layout, None> last, Context context) {
      return Optional.of(last).filter(any -> exists);
    }

    @Override
    public void delete(State<Layout, None> last, Context context) {
      exists = false;
    }
  }
}
