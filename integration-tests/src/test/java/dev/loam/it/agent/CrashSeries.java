package dev.loam.it.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real process, killed and signalled, on any kind of store. */
abstract class CrashSeries extends AgentFixture {
  private static final int EACH = 4;

  private Run process(String command, Object... more) {
    startStateFor(command);
    return new Run(
        directory,
        environment,
        Built.LOAM,
        "agent",
        command,
        config,
        "--providers",
        Built.labJars(),
        "--state",
        store(),
        List.of(more));
  }

  /** Saves a configuration that replaces every object of any other, and returns its names. */
  static List<String> generation(String prefix, Consumer<String> save) {
    List<String> names = new ArrayList<>();
    StringBuilder yaml = new StringBuilder("resource:\n");
    for (String type : List.of("keyed", "named", "thing")) {
      yaml.append("  lab_").append(type).append(":\n");
      for (int i = 0; i < EACH; i++) {
        names.add(prefix + "-" + type + "-" + i);
        String parent =
            i == 1
                ? ", parent: '${{ lab_" + type + ".r0.id }}'"
                : i == 2
                    ? ", lifecycle: {create_before_destroy: true}"
                    : i == 3 ? ", note: two steps" : "";
        yaml.append("    r")
            .append(i)
            .append(": {name: ")
            .append(names.get(names.size() - 1))
            .append(parent)
            .append("}\n");
      }
    }
    save.accept(yaml.toString());
    return names;
  }

  static IntStream afterKillNineARestartLosesAndDuplicatesNothing() {
    return IntStream.range(0, LongRun.ON ? 100 : 5);
  }

  @ParameterizedTest
  @MethodSource
  void afterKillNineARestartLosesAndDuplicatesNothing(int seed) throws InterruptedException {
    Random random = new Random(seed * 7919L);
    if (random.nextBoolean()) {
      generation("old", this::write);
      apply();
    }
    List<String> wanted = generation("new", this::write);
    int killAt = lab.calls("").size() + 1 + random.nextInt(3 * EACH * 3);
    try (Run run = process("apply", "--auto-approve", "--parallelism", 1 + random.nextInt(4))) {
      while (run.handle().isAlive() && lab.calls("").size() < killAt) {
        Thread.sleep(1);
      }
    }

    // Only the type that has no way to recover may stop, and then a person looks for the object.
    for (int round = 0; round < 3; round++) {
      for (String line :
          agent("apply", "--auto-approve")
              .awaitEnd()
              .lines()
              .filter(each -> each.contains(": held: "))
              .toList()) {
        assertThat(line).startsWith("lab_thing.r").contains("may or may not");
        String name = "new-thing-" + line.charAt("lab_thing.r".length());

        onState(
                "resolve",
                line.substring(0, line.indexOf(':')),
                lab.names().contains(name) ? "--id=" + lab.only(name).get("id") : "--not-created")
            .expect(0);
      }
    }
    agent("plan").expect(0);
    assertThat(lab.names()).containsExactlyInAnyOrderElementsOf(wanted);
    agent("destroy").expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void r2r8SigtermTakesNoNewWorkSavesTheSlowCreateAndReleasesTheLock() {
    lab.set("after-create", Lab.Hook.BLOCK);
    things("a: {name: a}", "b: {name: b, depends_on: [lab_thing.a]}");
    try (Run run = process("run", "--drain=5m")) {
      run.awaitOutput("still creating");
      run.signal("TERM");
      run.awaitOutput("Stopping");
      lab.clear("after-create");
      run.expect(0);
    }
    assertThat(lab.names()).containsExactly("a");
    apply();
    assertThat(changes()).containsExactly("create a", "create b");
  }

  @Test
  void aCallThatOutlastsTheDrainIsCancelledAndItsCheckpointKept() {
    lab.set("after-checkpoint", Lab.Hook.BLOCK);
    things("a: {name: a, note: two steps}");
    try (Run run = process("apply", "--drain=0s")) {
      lab.awaitCall("after-checkpoint");
      run.signal("TERM");
      assertThat(run.expect(1).all()).contains("It was cancelled");
    }
    agent("destroy").expect(0);
    assertThat(lab.names()).isEmpty();
  }
}
