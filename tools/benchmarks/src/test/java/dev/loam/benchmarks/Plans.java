package dev.loam.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Plans with no changes over {@code local_file}s that exist, under Terraform and under the agent.
 */
final class Plans {
  private static final String PEER = "terraform with hashicorp/local";

  private Plans() {}

  static String hcl(int files) {
    return "resource \"local_file\" \"it\" {\n count = %d\n filename = \"files/${count.index}.txt\"\n content = \"text ${count.index}\"\n}"
        .formatted(files);
  }

  private static Terraform applied(String source, Path mirror, int files) {
    Terraform terraform =
        Terraform.installed(
                "terraform", Built.SCRATCH.resolve("plan-" + UUID.randomUUID()), source, mirror)
            .configure(hcl(files))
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
    if (files == 1) {
      Terraform zip =
          applied(
                  "example.com/loam/local",
                  Built.LOCAL_MIRROR.resolveSibling("release/mirror"),
                  files)
              .with("LOAM_JAVA_OPTS", "")
              .with("SSL_CERT_FILE", "")
              .with("SSL_CERT_DIR", "");
      race.add(
          "Loam's release zip, first-ever run",
          () ->
              Machine.settled(
                  Race.Lap.of(
                      () ->
                          zip.with(
                                  "XDG_CACHE_HOME",
                                  Machine.CACHE.resolve(UUID.randomUUID().toString()).toString())
                              .plan()
                              .expect(0))));
    }
    race.run("terraform plan, " + files + " local_file", 1, files == 1 ? 15 : 5);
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

  static void withAPolicy(int files) {
    Path directory = agentWith(files);
    List<String> rules =
        List.of(
            "after.filename.startsWith('files/')",
            "size(after.filename) < 200 && !after.filename.contains('..')",
            "after.file_permission in ['0777', '0644', '0600']",
            "!has(after.source) || after.source != '/etc/shadow'",
            "after.filename.matches('^[a-z0-9/._-]+$')");
    Io.write(
        directory.resolve("policy.yaml"),
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    "- {name: r%d, types: [local_file], require: \"%s || address == 'r%1$d'\"}\n"
                        .formatted(i, rules.get(i % rules.size())))
            .collect(Collectors.joining("", "rules:\n", "")));
    Machine.jdks()
        .forEach(
            (jdk, environment) ->
                new Race()
                    .add(
                        "no policy",
                        () -> Machine.watch(() -> agent("plan", directory, environment)))
                    .add(
                        "20 rules on each resource",
                        () ->
                            Machine.watch(
                                () -> agent("plan --policy=policy.yaml", directory, environment)))
                    .run("loam agent plan of " + files + " files, " + jdk, 1, 7));
  }

  static void throughALife(int files) {
    Machine.jdks()
        .forEach(
            (jdk, environment) -> {
              Path directory = configured(files);
              Race race = new Race();
              List.of("apply", "plan", "destroy")
                  .forEach(
                      command ->
                          race.add(
                              command,
                              () -> Machine.watch(() -> agent(command, directory, environment))));
              race.run("loam agent, " + files + " local_file, " + jdk, 0, 1);
            });
  }

  static void withForEach(int files) {
    Path writtenOut = agentWith(files);
    Map<String, Path> rivals = new LinkedHashMap<>(Map.of("written out", writtenOut));
    String body =
        "\n      filename: 'files/${{ each.key }}.txt'\n      content: 'text ${{ %s }}'\n";
    String keys = IntStream.range(0, files).boxed().toList().toString();
    rivals.put("for_each, with references", agentWith(keys + body.formatted("each.key")));
    rivals.put(
        "for_each, with CEL",
        agentWith(
            "'${{ lists.range(%d).map(i, string(i)) }}'".formatted(files)
                + body.formatted("each.key.upperAscii()")));
    Machine.jdks()
        .forEach(
            (jdk, environment) -> {
              Race race = new Race();
              rivals.forEach(
                  (name, directory) ->
                      race.add(
                          name, () -> Machine.watch(() -> agent("plan", directory, environment))));
              race.run("loam agent plan, " + files + " local_file, " + jdk, 1, 7);
            });
  }

  private static Path agentWith(String forEach) {
    Path directory =
        Io.write(
                Built.SCRATCH.resolve("agent-" + UUID.randomUUID()).resolve("agent.yaml"),
                "resource:\n  local_file:\n    f:\n      for_each: " + forEach)
            .getParent();
    agent("apply", directory, Map.of("LOAM_CACHE", "false")).expect(0);
    return directory;
  }

  static Path configured(int files) {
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
    return agent(command, directory, environment, "state.db");
  }

  static Run agent(String command, Path directory, Map<String, String> environment, String state) {
    return new Run(
        directory,
        environment,
        Built.LOAM,
        "agent",
        List.of(command.split(" ")),
        "agent.yaml",
        "--providers",
        Built.LOCAL_JARS,
        "--state",
        state);
  }
}
