package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.Plan;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.NoOpResource;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The destructive steps of one edit are planned first, and stand or fall together. */
class EditTest extends AgentFixture {
  private static final String PROTECTED = "lifecycle: {prevent_destroy: true}";

  record Log(@Replaces String name, @Default("30") int days, @Default("3") int backups) {}

  /** Lowering either number loses data. */
  static final class Logs implements Updatable<Log, None> {
    final Map<String, Log> stored = new ConcurrentHashMap<>();

    @Override
    public None create(Log spec, Context context) {
      stored.put(spec.name(), spec);
      return None.NONE;
    }

    @Override
    public None update(Log spec, State<Log, None> prior, Context context) {
      return create(spec, context);
    }

    @Override
    public Optional<State<Log, None>> read(State<Log, None> last, Context context) {
      return Optional.ofNullable(stored.get(last.spec().name())).map(last::withSpec);
    }

    @Override
    public void delete(State<Log, None> last, Context context) {
      stored.remove(last.spec().name());
    }

    static void plan(Plan<Log, None, None> plan) {
      if (plan.prior().isPresent() && plan.spec().isPresent()) {
        Log was = plan.prior().get().spec();
        if (plan.spec().get().days() < was.days()) {
          plan.destructiveOn("days", "Older entries go.");
        }
        if (plan.spec().get().backups() < was.backups()) {
          plan.destructiveOn("backups", "Older backups go.");
        }
      }
    }
  }

  private final Logs logs = new Logs();

  private void logs(int count, String arguments) {
    providers =
        InJvm.of(
            new AdHoc(
                "x",
                registry -> registry.resource("log", Logs.class, () -> logs).plan(Logs::plan)));
    write(
        "resource: {x_log: {l: {count: %d, name: 'l${{ count.index }}', %s}}}"
            .formatted(count, arguments));
  }

  private void databases(String keys, int schemas, String lifecycle) {
    things(
        "db: {for_each: %s, name: 'db-${{ each.key }}', %s}".formatted(keys, lifecycle),
        IntStream.range(0, schemas)
            .mapToObj(
                i ->
                    "s%d: {for_each: %s, name: 's%1$d-${{ each.key }}', parent: '${{ lab_thing.db[each.key].id }}'}"
                        .formatted(i, keys))
            .collect(joining("\n    ")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 12})
  void whatIsInAProtectedObjectStaysWithItAndOneHoldNamesIt(int schemas) {
    databases("[a, b]", schemas, PROTECTED);
    apply();
    databases("[a]", schemas, PROTECTED);
    for (String command : List.of("plan", "apply")) {
      assertThat(agent(command).expect(1).lines().filter(line -> line.contains(": held:")))
          .singleElement()
          .asString()
          .contains("lab_thing.db[\"b\"]", "it is protected");
    }
    try (InJvm run = agent("run", "--removal-delay=0s")) {
      run.awaitOutput("it is protected");
    }
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void protectionThatComesWithTheRemovalOfAKeyCountsForThatKey() {
    databases("[a, b]", 1, "size: 1");
    apply();
    databases("[a]", 1, PROTECTED);
    assertThat(agent("apply", "--auto-approve").expect(1)).contains("it is protected");
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void harmlessStepsAndRenewalsGoOnBesideARefusedEdit() {
    String renewed = "r: {name: r, lifecycle: {replace_on_drift: true}}";
    things("p: {name: p, " + PROTECTED + "}", "old: {name: old}", "a: {name: a}", renewed);
    apply();
    lab.edit("r", "parent", "by hand");
    things("a: {name: a, size: 2}", "new: {name: new}", renewed);
    assertThat(agent("apply").expect(1)).contains("Applied: 1 create, 1 replace, 1 update.");
    assertThat(lab.names()).containsExactly("a", "new", "old", "p", "r");
  }

  @Test
  void driftThatIsHeldDoesNotStopAnEditElsewhere() {
    things("a: {name: a}", "b: {name: b, parent: '${{ lab_thing.a.id }}'}", "old: {name: old}");
    apply();
    lab.edit("a", "parent", "by hand");
    things("a: {name: a}", "b: {name: b, parent: '${{ lab_thing.a.id }}'}");
    agent("apply").expect(1);
    assertThat(lab.calls("delete")).containsExactly("delete old");
  }

  @ParameterizedTest
  @CsvSource({"2,2", "1,1"})
  void aResourceThatCannotBePlannedStopsTheEditOnlyIfItIsAPartOfIt(int size, int left) {
    things("a: {name: a, size: 1}", "old: {name: old}");
    apply();
    lab.set("read.a", Lab.Hook.FAIL);
    things("a: {name: a, size: " + size + "}");
    agent("apply").expect(1);
    assertThat(lab.names()).hasSize(left);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"b, c, d | a, b, c, d", "a, b, c, d | b, c, d", "a, b | b, a"})
  void aNameThatChangesHandsIsFreedBeforeItIsTaken(String before, String after) {
    for (String names : List.of(before, after)) {
      write(
          "locals: {names: [%s]}\nresource: {lab_named: {n: {count: '${{ size(local.names) }}', name: '${{ local.names[count.index] }}'}}}"
              .formatted(names));
      agent("plan").expect(2);
      apply();
    }
    assertThat(lab.names()).containsExactlyInAnyOrder(after.split(", "));
    agent("plan").expect(0);
  }

  @Test
  void aSwapThatNoOrderCanMakeIsRefused() {
    class Named extends NoOpResource<Log> implements Importable<LogId, Log, None> {
      @Override
      public Optional<State<Log, None>> load(LogId id, Context context) {
        return Optional.empty();
      }
    }
    providers =
        InJvm.of(new AdHoc("x", registry -> registry.resource("log", Named.class, Named::new)));
    String yaml =
        "resource: {x_log: {one: {name: %s, lifecycle: &l {create_before_destroy: true}}, two:"
            + " {name: %s, lifecycle: *l}}}";
    write(yaml.formatted("a", "b"));
    apply();
    write(yaml.formatted("b", "a"));
    assertThat(agent("apply").expect(1))
        .contains("No order can make these changes", "x_log.one, x_log.two", "Nothing changed");
  }

  record LogId(String name) {}

  @Test
  void createBeforeDestroySpreadsToWhatItDependsOn() {
    for (String version : List.of("1", "2")) {
      things(
          "base: {name: base" + version + "}",
          "top: {name: top"
              + version
              + ", parent: '${{ lab_thing.base.id }}', lifecycle: {create_before_destroy: true}}");
      apply();
    }
    assertThat(changes().subList(2, 6))
        .containsExactly("create base2", "create top2", "delete top1", "delete base1");
  }

  @Test
  void aTakenNameIsFoundBeforeAnyDependantIsDestroyed() {
    String yaml =
        "resource: {lab_named: {a: {name: %s}, b: {name: b, parent: '${{ lab_named.a.id }}'}}}";
    write(yaml.formatted("mine"));
    apply();
    lab.put(Map.of("id", "theirs", "name", "taken", "size", "1"));
    write(yaml.formatted("taken"));
    for (String command : List.of("plan", "apply")) {
      assertThat(agent(command).expect(1)).contains("exists already");
    }
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void anEditOfOneArgumentDoesNotExcuseTheLossOfAnother() {
    logs(1, "days: 30");
    apply();
    logs.stored.put("l0", new Log("l0", 30, 9));
    logs(1, "days: 7");
    assertThat(agent("apply").expect(1))
        .contains("backups from 9 to 3. Older backups go. The cause is drift");
    assertThat(logs.stored.get("l0")).isEqualTo(new Log("l0", 30, 9));
    applyApproving();
    assertThat(onState("audit").expect(0))
        .contains(
            "caused by drift (backups) and by an edit to the configuration (days), and approved");
  }

  @Test
  void underRunALossyUpdateHasTheDelayAndTheLimitOfADelete() {
    logs(8, "days: 365");
    apply();
    try (InJvm run = agent("run", "--removal-delay=1h").awaitOutput("Running")) {
      logs(8, "backups: 3");
      run.awaitOutput("This edit would destroy 8 objects, or data in them");
    }
    try (InJvm run = agent("run", "--removal-delay=1h", "--max-removals=8")) {
      run.awaitOutput("x_log.l[7] is due to be updated, with a loss of data, in 1h");
    }
    assertThat(logs.stored.values()).allMatch(log -> log.days() == 365);
  }

  @Test
  void applyHasTheLimitOfRunAndDestroyAndASavedPlanHaveNone() {
    plainThings(25);
    apply();
    plainThings(19);
    assertThat(agent("plan").expect(2)).contains("6 to delete", "--auto-approve");
    assertThat(agent("apply").expect(1)).contains("6 objects", "lab_thing.t24: delete");
    assertThat(lab.names()).hasSize(25);
    agent("apply", "--max-removals=6").expect(0);
    plainThings(13);
    agent("apply", "--auto-approve").expect(0);
    plainThings(7);
    agent("plan", "--out", directory.resolve("plan")).expect(2);
    onState("apply", directory.resolve("plan")).expect(0);
    agent("destroy").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void autoApproveApprovesNoOtherHold() {
    things("a: {name: a}");
    apply();
    lab.edit("a", "parent", "by hand");
    assertThat(agent("apply", "--auto-approve").expect(1)).contains("The cause is drift");
  }

  @Test
  void theEmbeddedAgentHasTheSameChoices() throws InterruptedException {
    Supplier<Agent.Builder> builder =
        () -> Agent.builder(config, state).provider(new LabProvider());
    String yaml =
        "provider: {lab: {directory: DIR/lab}}\nresource: {lab_thing: {t: {count: %d, name: t}}}";
    write(yaml.formatted(12));
    builder.get().build().apply();
    write(yaml.formatted(6));
    assertThat(builder.get().build().apply().problems()).hasSize(6);
    assertThat(builder.get().maxRemovals(6).build().apply().changes()).hasSize(6);
    write(yaml.formatted(0));
    assertThat(builder.get().autoApprove().build().apply().problems()).isEmpty();
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void theCountCarriesOverToInstancesThatOnlyTheFirstDeletesBringToLight() {
    String instances =
        "f: {for_each: \"${{ ['1', '2', '3'].map(k, k + lab_thing.a.id) }}\", name: f}";
    things("a: {name: a}", "b: {name: b}", "c: {name: c}", instances);
    apply();
    things("a: {name: a2}", instances);
    assertThat(agent("apply").expect(1)).contains("This edit would destroy 6 objects");
    assertThat(lab.calls("delete")).containsExactlyInAnyOrder("delete a", "delete b", "delete c");
  }

  @Test
  void nothingIsDestroyedUntilACollectionThatDoesNotNeedItIsKnown() {
    String instances = "f: {for_each: ['${{ lab_thing.%s.id }}'], name: f, " + PROTECTED + "}";
    things("a: {name: a}", "old: {name: old}", instances.formatted("a"));
    apply();
    things("a: {name: a}", "b: {name: b}", instances.formatted("b"));
    assertThat(agent("apply").expect(1)).contains("it is protected");
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void anEditWaitsForApprovalIfOnlyItsFirstDeletesCanShowWhatBecomesOfProtectedInstances() {
    String instances = "f: {for_each: ['${{ lab_thing.a.id }}'], name: f, " + PROTECTED + "}";
    things("a: {name: a}", instances);
    apply();
    things("a: {name: b}", instances);
    assertThat(agent("apply", "--auto-approve").expect(1)).contains("lab_thing.f are protected");
    assertThat(lab.calls("delete")).isEmpty();
    onState("approve", "--all").expect(0);
    assertThat(agent("apply").expect(1)).contains("it is protected");
    assertThat(lab.calls("delete")).containsExactly("delete a");
  }

  @Test
  void aHarmlessEditDoesNotExcuseAReplacementThatOnlyARepairsUnknownValueForces() {
    String yaml =
        "resource: {lab_thing: {a: {name: a}, user: {name: user, size: %d, parent: '${{"
            + " string(lab_thing.a.facts.on) }}'}}}";
    write(yaml.formatted(1));
    apply();
    lab.remove(lab.only("a").get("id"));
    write(yaml.formatted(2));
    assertThat(apply()).contains("1 recreate, 1 update");
    assertThat(lab.calls("delete")).isEmpty();
  }

  @Test
  void aRemovalWaitsForANewResourceOfItsTypeThatCannotBePlanned() {
    things("old: {name: same}");
    apply();
    write(
        "data: {lab_lookup: {it: {name: missing}}}\n"
            + "resource: {lab_thing: {new: {name: same, size: '${{ data.lab_lookup.it.size }}'}}}");
    agent("apply").expect(1);
    assertThat(lab.names()).containsExactly("same");
  }

  @Test
  void eachEditHasItsOwnCountAlthoughDriftIsHeldElsewhere() {
    String counted = "c: {count: %d, name: 'c${{ count.index }}'}";
    things("d: {name: d}", counted.formatted(4));
    apply();
    lab.edit("d", "parent", "by hand");
    try (InJvm run = agent("run", "--removal-delay=0s", "--max-removals=2")) {
      run.awaitOutput("The cause is drift");
      for (int count : List.of(2, 0)) {
        things("d: {name: d}", counted.formatted(count));
        Waits.until(() -> assertThat(lab.names()).hasSize(count + 1));
      }
    }
  }

  @Test
  void anApplyThatReadsNothingDoesNotConfirmARestoredState() {
    things("a: {name: a}");
    apply();
    onState("backup", directory.resolve("copy.db")).expect(0);
    onState("restore", directory.resolve("copy.db")).expect(0);
    lab.edit("a", "size", "5");
    agent("apply", "--no-refresh").expect(0);
    assertThat(agent("apply").expect(1)).contains("restored from a backup");
  }

  @Test
  void aRestoresReplacementIsInItsPlan() {
    lab.put(Map.of("id", "one", "name", "a", "size", "1"));
    things("a: {name: a}");
    agent("import", "lab_thing.a", "one").expect(0);
    things("a: {name: b, lifecycle: {on_remove: restore}}");
    apply();
    things();
    assertThat(agent("plan", "--out", directory.resolve("plan")).expect(2))
        .contains("lab_thing.a will be replaced", "name = \"b\" -> \"a\" # forces replacement");
    onState("apply", directory.resolve("plan")).expect(0);
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void anyNumberOfRenewalsGoAtOnceUnderRun() {
    things("c: {count: 8, name: 'c${{ count.index }}', lifecycle: {replace_on_drift: true}}");
    apply();
    lab.names().forEach(name -> lab.edit(name, "parent", "expired"));
    try (InJvm run = agent("run", "--removal-delay=1h")) {
      Waits.until(
          () ->
              assertThat(run.output().lines().filter(line -> line.contains(": replaced")))
                  .hasSize(8));
    }
  }

  @Test
  void whatIsGoneWithTheObjectThatItIsInWaitsForThatObject() {
    things(
        "db: {name: db, lifecycle: {prevent_destroy: true, poll: 24h}}",
        "s: {name: s, parent: '${{ lab_thing.db.name }}', lifecycle: {poll: 50ms}}");
    apply();
    try (InJvm run = agent("run").awaitOutput("Running")) {
      awaitPolls("s");
      List<Map<String, String>> backup = List.of(lab.only("db"), lab.only("s"));
      backup.forEach(object -> lab.remove(object.get("id")));
      run.awaitOutput("lab_thing.s: blocked: It waits for lab_thing.db, which is held.");
      backup.forEach(lab::put);
      onState("check", "lab_thing.db").expect(0);
      Waits.until(
          () ->
              assertThat(onState("status").expect(0)).doesNotContain("held", "blocked", "pending"));
    }
    assertThat(changes()).containsExactly("create db", "create s");
  }

  @Test
  void repairingDriftTakesAboutAsManyReadsAsAnEdit() {
    String yaml = "t: {count: 200, name: 't${{ count.index }}', size: %d}";
    things(yaml.formatted(1));
    apply();
    things(yaml.formatted(2));
    int start = lab.calls("read").size();
    apply();
    int toEdit = lab.calls("read").size() - start;
    lab.ids()
        .forEach(
            id ->
                lab.put(
                    Map.of("id", id, "name", lab.get(id).orElseThrow().get("name"), "size", "9")));
    assertThat(apply()).contains("200 updates");
    assertThat(lab.calls("read").size() - start - toEdit).isLessThan(toEdit * 3 / 2);
  }
}
