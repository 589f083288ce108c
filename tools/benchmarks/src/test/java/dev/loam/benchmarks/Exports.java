package dev.loam.benchmarks;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Exports a plan of node pools, at one size and at ten times that. */
final class Exports {
  private static final String RESOURCE =
      "\"mode\": \"managed\", \"type\": \"google_container_node_pool\", \"name\": \"p%1$d\"";
  private static final String CHANGE =
      """
      {"address": "google_container_node_pool.p%1$d", RESOURCE, "change": {"actions": ["create"], "after_unknown": {"version": true},
       "after": {"name": "p%1$d", "cluster": "main", "location": "us-east1", "management": [{"auto_upgrade": true}],
        "node_config": [{"machine_type": "e2-small", "oauth_scopes": ["cloud-platform"], "labels": {"a": "b"}}]}}}
      """
          .replace("RESOURCE", RESOURCE);

  private Exports() {}

  static void run(int size) {
    Map<String, String> environment = Machine.environment();
    Race race = new Race();
    for (int count : List.of(size / 10, size)) {
      Path plan =
          Io.write(
              Built.SCRATCH.resolve("plan-" + count + ".json"),
              "{\"resource_changes\": %s, \"configuration\": {\"root_module\": {\"resources\": %s}}}"
                  .formatted(
                      list(count, CHANGE), list(count, "{" + RESOURCE + ", \"expressions\": {}}")));
      race.add(
          count + " node pools",
          () ->
              Machine.watch(
                  () ->
                      new Run(
                          Built.SCRATCH,
                          environment,
                          Built.LOAM,
                          "export",
                          plan,
                          "--ancestor=projects/web")));
    }
    race.run("loam export", 1, 3);
  }

  private static String list(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(",", "[", "]"));
  }
}
