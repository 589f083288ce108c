package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Batchable;
import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Watchable;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.NoOpResource;
import dev.loam.fixtures.Waits;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an agent must keep to however long it runs, and whatever its providers do. */
class LongRunningTest extends AgentFixture {
  record Named(String name) {}

  static class Phantoms extends NoOpResource<Named> {}

  /** Its watch sends one last event from another thread, and waits for that, as it closes. */
  static final class Watched extends Phantoms implements Watchable<Named, None> {
    final AtomicInteger open = new AtomicInteger();

    @Override
    public AutoCloseable watch(State<Named, None> current, Runnable changed) {
      open.incrementAndGet();
      return () -> {
        CompletableFuture.runAsync(changed).join();
        open.decrementAndGet();
      };
    }
  }

  /** Its first object is deleted just before the watch begins, so that the watch fails. */
  static final class Vanishing extends Phantoms implements Watchable<Named, None> {
    final AtomicInteger created = new AtomicInteger();
    private volatile boolean exists;

    @Override
    public None create(Named spec, Context context) {
      exists = true;
      created.incrementAndGet();
      return None.NONE;
    }

    @Override
    public Optional<State<Named, None>> read(State<Named, None> last, Context context) {
      return Optional.of(last).filter(any -> exists);
    }

    @Override
    public AutoCloseable watch(State<Named, None> current, Runnable changed) throws IOException {
      if (created.get() == 1) {
        exists = false;
        throw new IOException("There is nothing to watch");
      }
      return () -> {};
    }
  }

  /** It batches its reads and changes, and counts how many finds overlap. */
  static final class Batched extends Phantoms
      implements Batchable<Named, None>, Findable<Named, None> {
    final AtomicInteger finding = new AtomicInteger();
    final AtomicInteger most = new AtomicInteger();

    @Override
    public Optional<None> find(Named spec, Context context) throws InterruptedException {
      most.accumulateAndGet(finding.incrementAndGet(), Math::max);
      Thread.sleep(5);
      finding.decrementAndGet();
      return Optional.empty();
    }

    @Override
    public void readAll(List<Batchable.Lookup<Named, None>> lookups) {
      lookups.forEach(lookup -> lookup.found(Optional.of(lookup.last())));
    }

    @Override
    public void applyAll(List<Batchable.Change<Named, None>> changes) {
      changes.forEach(change -> change.written(None.NONE));
    }
  }

  @Test
  void aMoveClosesAWatchThatWaitsForItsOwnThread() {
    Watched watched = new Watched();
    providers =
        InJvm.of(new AdHoc("x", registry -> registry.resource("it", Watched.class, () -> watched)));
    write("resource: {x_it: {a: {name: a}}}");
    try (InJvm run = agent("run")) {
      Waits.until(() -> assertThat(watched.open).hasValue(1));
      write("resource: {x_it: {b: {name: a}}}\nmoved: [{from: x_it.a, to: x_it.b}]");
      run.awaitOutput("Reloaded");
      Waits.until(() -> assertThat(onState("status").expect(0)).contains("x_it.b  ok"));
      Waits.until(() -> assertThat(watched.open).hasValue(1));
    }
    assertThat(watched.open).hasValue(0);
  }

  @Test
  void anObjectThatVanishesBeforeItsWatchBeginsIsRepairedWithoutAPoll() {
    Vanishing vanishing = new Vanishing();
    providers =
        InJvm.of(
            new AdHoc("x", registry -> registry.resource("it", Vanishing.class, () -> vanishing)));
    write("resource: {x_it: {a: {name: a, lifecycle: {poll: 24h}}}}");
    try (InJvm run = agent("run")) {
      Waits.until(() -> assertThat(vanishing.created).hasValue(2));
    }
  }

  @Test
  void callsThatABatchDoesNotShareKeepToTheParallelism() {
    Batched batched = new Batched();
    providers =
        InJvm.of(new AdHoc("x", registry -> registry.resource("it", Batched.class, () -> batched)));
    write(
        IntStream.range(0, 40)
            .mapToObj(i -> "r%d: {name: r%1$d}".formatted(i))
            .collect(Collectors.joining(", ", "resource: {x_it: {", "}}")));
    assertThat(agent("apply", "--parallelism=1").expect(0)).contains("40 creates");
    assertThat(batched.most).hasValue(1);
  }

  record Client(AtomicInteger open) implements AutoCloseable {
    Client {
      open.incrementAndGet();
    }

    @Override
    public void close() {
      open.decrementAndGet();
    }
  }

  @Test
  void theClientOfAnAliasThatWasRenamedIsClosed() {
    AtomicInteger open = new AtomicInteger();
    providers =
        InJvm.of(
            new AdHoc(
                "x",
                registry ->
                    registry
                        .connect(None.class, none -> new Client(open))
                        .resource("it", Phantoms.class, client -> new Phantoms())));
    String aliased =
        "provider: {x: [{alias: a%d}]}\n"
            + "resource: {x_it: {r%1$d: {name: r, provider: x.a%1$d, lifecycle: {on_remove:"
            + " keep}}}}";
    write(aliased.formatted(0));
    try (InJvm run = agent("run").awaitOutput("created")) {
      write(aliased.formatted(1) + "\nmoved: [{from: x_it.r0, to: x_it.r1}]");
      run.awaitOutput("Reloaded");
      Waits.until(() -> assertThat(onState("status").expect(0)).contains("x_it.r1  ok"));
      Waits.until(() -> assertThat(open).hasValue(1));
    }
  }

  @Test
  void aRefusedReloadShowsInStatusReadinessAndMetricsUntilItIsMended() {
    int port = Io.freePort();
    plainThings(1);
    try (InJvm run = agent("run", "--listen", port).awaitOutput("created")) {
      things("t0: {nmae: t0}");
      run.awaitOutput("stays in force");
      Waits.until(
          () ->
              assertThat(onState("status").expect(0))
                  .contains("(configuration)  failed", "Did you mean name?"));
      assertThat(Io.fetch(port, "/readyz")).startsWith("503");
      assertThat(Io.fetch(port, "/healthz")).startsWith("200");
      assertThat(Io.fetch(port, "/metrics")).contains("loam_config_refused 1");
      plainThings(1);
      Waits.until(() -> assertThat(onState("status").expect(0)).doesNotContain("(configuration)"));
      assertThat(Io.fetch(port, "/readyz")).startsWith("200");
    }
  }

  @Test
  void theAuditLogKeepsItsNewestHundredThousandEntries() throws SQLException {
    plainThings(1);
    apply();
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + state);
        Statement statement = database.createStatement()) {
      statement.execute(
          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120000) INSERT"
              + " INTO audit (at, address, event) SELECT '', 'a', 'event ' || i FROM n");
    }
    apply();
    List<String> log = onState("audit").expect(0).lines().toList();
    assertThat(log.size()).isEqualTo(100_000);
    assertThat(log.get(0)).endsWith("event 20001");
  }
}
