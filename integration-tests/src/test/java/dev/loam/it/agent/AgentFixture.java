package dev.loam.it.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.it.lab.Lab;
import dev.loam.it.lab.LabProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.InJvm;
import dev.loam.it.world.Waits;
import dev.loam.samples.local.LocalProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lab, a configuration file and a state file, with the agent's commands run in this JVM. */
abstract class AgentFixture {
  @TempDir Path directory;
  Lab lab;
  Path config;
  Path state;
  List<ProviderSource> providers = InJvm.of(new LabProvider(), new LocalProvider());
  final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void prepare() {
    lab = new Lab(directory.resolve("lab"));
    config = directory.resolve("agent.yaml");
    state = directory.resolve("state.db");
    environment.put("LAB_DIRECTORY", lab.directory().toString());
  }

  /** Saves the configuration, with {@code DIR} standing for the test's directory. */
  void write(String yaml) {
    Built.io(
        () ->
            Files.move(
                Built.write(directory.resolve("draft"), yaml.replace("DIR", directory.toString())),
                config,
                StandardCopyOption.ATOMIC_MOVE));
  }

  /** Saves a configuration of {@code lab_thing}s, each written as a YAML line. */
  void things(String... lines) {
    write(
        lines.length == 0
            ? "resource: {}"
            : "resource:\n  lab_thing:\n    " + String.join("\n    ", lines));
  }

  void plainThings(int count) {
    things(
        IntStream.range(0, count)
            .mapToObj(i -> "t" + i + ": {name: t" + i + "}")
            .toArray(String[]::new));
  }

  InJvm agent(String command, Object... more) {
    return new InJvm(
        providers, environment, "agent", command, config, "--state", state, List.of(more));
  }

  InJvm onState(String command, Object... more) {
    return new InJvm(providers, environment, "agent", command, "--state", state, List.of(more));
  }

  String apply() {
    return agent("apply").expect(0);
  }

  List<String> changes() {
    return lab.calls("before-create", "update", "delete").stream()
        .map(call -> call.replace("before-", ""))
        .toList();
  }

  /** Returns once the running agent has polled a resource a few more times. */
  void awaitPolls(String name) {
    int before = lab.calls("read " + name).size();
    Waits.until(() -> assertThat(lab.calls("read " + name).size()).isGreaterThan(before + 3));
  }
}
