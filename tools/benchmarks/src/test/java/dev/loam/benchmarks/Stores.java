package dev.loam.benchmarks;

import dev.loam.it.world.Built;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Times the agent with its state in PostgreSQL, on the same machine, beside SQLite. */
final class Stores {
  private Stores() {}

  static void run(int size) throws Exception {
    Map<String, String> environment = new HashMap<>(Machine.environment());
    environment.putAll(Postgres.administrator());
    try (Postgres postgres = new Postgres().asInProduction()) {
      for (int count : List.of(1, size)) {
        Race applies = new Race();
        Race plans = new Race();
        for (String store : List.of("SQLite", "PostgreSQL")) {
          Deque<Supplier<Run>> latest = new ArrayDeque<>();
          applies.add(
              store,
              () -> {
                Path directory = Plans.configured(count);
                String state =
                    store.equals("SQLite") ? "state.db" : postgres.state("s" + UUID.randomUUID());
                new Run(directory, environment, Built.LOAM, "agent", "init", "--state", state)
                    .expect(0);
                latest.push(() -> Plans.agent("plan", directory, environment, state));
                return Machine.watch(() -> Plans.agent("apply", directory, environment, state));
              });
          plans.add(store, () -> Machine.watch(latest.peek()));
        }
        applies.run("loam agent apply of " + count + " new files", count == 1 ? 1 : 0, 3);
        plans.run("loam agent plan of " + count + " files", 1, 3);
      }
    }
  }
}
