package dev.loam.benchmarks;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Applies the changes that touch many edges of the agent's graph, each at one size and at ten times
 * that.
 */
final class GraphChanges {
  private GraphChanges() {}

  static void run(int size) {
    compare(
        "lines of one file, renamed with no move",
        size,
        (count, label) ->
            "resource:\n  local_line:\n"
                + each(count, "    " + label + "%d: {filename: hosts, line: line %1$d}\n"));
    compare(
        "files that one file refers to, all changed",
        size,
        (count, label) ->
            "resource:\n  local_file:\n"
                + each(count, "    f%d: {filename: files/%1$d, content: " + label + " %1$d}\n")
                + "    all: {filename: all, content: '"
                + each(count, "${{ local_file.f%d.id }} ")
                + "'}\n");
    compare(
        "files, moved",
        size * 3,
        (count, label) ->
            "resource:\n  local_file:\n"
                + each(count, "    " + label + "%d: {filename: files/%1$d, content: x}\n")
                + (label.equals("old")
                    ? ""
                    : "moved:\n"
                        + each(count, "- {from: local_file.old%d, to: local_file.new%1$d}\n")));
  }

  static void betweenCollections(int size) {
    Race applies = new Race();
    Race plans = new Race();
    for (int count : List.of(size / 10, size)) {
      String instances = "for_each: [" + each(count, "k%d, ") + "], content: x";
      String config =
          """
          resource:
            local_file:
              a: {%1$s, filename: 'a/${{ each.key }}'}
              b: {%1$s, filename: 'b/${{ each.key }}', depends_on: [local_file.a]}
          """
              .formatted(instances);
      Deque<Path> latest = new ArrayDeque<>();
      applies.add(
          "two of " + count,
          () -> {
            latest.push(Io.write(Machine.newDirectory().resolve("agent.yaml"), config).getParent());
            Race.Lap lap =
                Machine.watch(() -> Plans.agent("apply", latest.peek(), Machine.environment()));
            System.out.println(
                "The state of two of "
                    + count
                    + ": "
                    + (latest.peek().resolve("state.db").toFile().length() >> 10)
                    + " KiB");
            return lap;
          });
      plans.add(
          "two of " + count,
          () -> Machine.watch(() -> Plans.agent("plan", latest.peek(), Machine.environment())));
    }
    applies.run("loam agent apply: depends_on between two for_each", 1, 3);
    plans.run("loam agent plan of the same", 0, 3);
  }

  static String each(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
  }

  /** Times the apply that leads from the configuration for "old" to that for "new". */
  private static void compare(String title, int size, BiFunction<Integer, String, String> config) {
    Map<String, String> environment = Machine.environment();
    Race race = new Race();
    for (int count : List.of(size / 10, size)) {
      race.add(
          count + " resources",
          () -> {
            Path directory = Built.SCRATCH.resolve("graph-" + UUID.randomUUID());
            Io.write(directory.resolve("agent.yaml"), config.apply(count, "old"));
            Machine.watch(() -> Plans.agent("apply", directory, environment));
            Io.write(directory.resolve("agent.yaml"), config.apply(count, "new"));
            return Machine.watch(() -> Plans.agent("apply --auto-approve", directory, environment));
          });
    }
    race.run("loam agent apply: " + title, 0, 3);
  }
}
