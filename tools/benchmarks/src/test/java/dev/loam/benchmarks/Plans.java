package dev.loam.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Plans with no changes over {@code local_file}s that exist, under Terraform and under the agent.
 */
final class Plans {
  private static final String PEER = "terraform with hashicorp/local";

  private Plans() {}

  private static Terraform applied(String source, Path mirror, int files) {
    Terraform terraform =
        Terraform.installed(
                "terraform", Built.SCRATCH.resolve("plan-" + UUID.randomUUID()), source, mirror)
            .configure(
                "resource \"local_file\" \"it\" {\n count = %d\n filename = \"files/${count.index}.txt\"\n content = \"text ${count.index}\"\n}"
                    .formatted(files))
            .with("LOAM_CACHE", "false");
    terraform.apply().expect(0);
    return terraform.with("LOAM_CACHE", "");
  }

  private static Race besideThePeer(int files) {
    Terraform peer = applied("hashicorp/local", Built.goMirror(), files);
    return new Race().add(PEER, () -> Race.Lap.of(() -> peer.plan().expect(0)));
  }

  static void underTerraform(int files) {
    Race race = besideThePeer(files);
    Terraform loam = applied("example.com/loam/local", Built.LOCAL_MIRROR, files);
    Machine.jdks()
        .forEach(
            (jdk, environment) -> {
              BiFunction<String, String, Race.Lap> plan =
                  (variable, value) -> {
                    environment.forEach(loam::with);
                    loam.with("LOAM_SHARE_JVM", "").with(variable, value);
                    return Machine.settled(Race.Lap.of(() -> loam.plan().expect(0)));
                  };
              race.add("Loam, " + jdk, () -> plan.apply("LOAM_SHARE_JVM", ""));
              if (files == 1) {
                race.add(
                    "Loam, " + jdk + ", first-ever run",
                    () ->
                        plan.apply(
                            "XDG_CACHE_HOME",
                            Machine.CACHE.resolve(UUID.randomUUID().toString()).toString()));
                race.add(
                    "Loam, " + jdk + ", a JVM for each launch",
                    () -> plan.apply("LOAM_SHARE_JVM", "false"));
              }
            });
    race.run("terraform plan, " + files + " local_file", 1, files == 1 ? 7 : 5);
  }

  static void underTheAgent(int most) {
    Path few = agentWith(1000);
    Path many = agentWith(most);
    Race withPeer = besideThePeer(1000);
    Machine.jdks()
        .forEach(
            (jdk, environment) ->
                withPeer.add(
                    "loam agent, " + jdk,
                    () -> Machine.watch(() -> agent("plan", few, environment))));
    withPeer.run("plan, 1000 local_file", 1, 5);
    Machine.jdks()
        .forEach(
            (jdk, environment) ->
                new Race()
                    .add(
                        "1000 resources",
                        () -> Machine.watch(() -> agent("plan", few, environment)))
                    .add(
                        most + " resources",
                        () -> Machine.watch(() -> agent("plan", many, environment)))
                    .run("loam agent plan, " + jdk, 0, 3));
    Map.Entry<String, Map<String, String>> last =
        List.copyOf(Machine.jdks().entrySet()).get(Machine.jdks().size() - 1);
    new Race()
        .add(
            "1000 resources",
            () -> Machine.watch(() -> agent("apply", configured(1000), last.getValue())))
        .add(
            most + " resources",
            () -> Machine.watch(() -> agent("apply", configured(most), last.getValue())))
        .run("loam agent apply from nothing, " + last.getKey(), 0, most > 10_000 ? 1 : 3);
  }

  private static Path configured(int files) {
    return Io.write(
            Built.SCRATCH.resolve("agent-" + UUID.randomUUID()).resolve("agent.yaml"),
            IntStream.range(0, files)
                .mapToObj(
                    i -> "    f%d: {filename: files/%1$d.txt, content: text %1$d}\n".formatted(i))
                .collect(joining("", "resource:\n  local_file:\n", "")))
        .getParent();
  }

  private static Path agentWith(int files) {
    Path directory = configured(files);
    agent("apply", directory, Map.of("LOAM_CACHE", "false")).expect(0);
    return directory;
  }

  static Run agent(String command, Path directory, Map<String, String> environment) {
    return new Run(
        directory,
        environment,
        Built.LOAM,
        "agent",
        command,
        "agent.yaml",
        "--providers",
        Built.LOCAL_JARS,
        "--state",
        "state.db");
  }
}
