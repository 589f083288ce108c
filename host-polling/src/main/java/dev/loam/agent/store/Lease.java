package dev.loam.agent.store;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.schedule.SteadyClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lease of a state in PostgreSQL. It is a row that each commit checks and renews, so an agent
 * that has lost it writes nothing, however long it was frozen.
 */
final class Lease implements Lock {

  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final int RENEWALS_PER_DURATION = 5;
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private final PostgresDatabase database;

  /** Commits have their own connection, so that a long read does not delay a renewal. */
  private final PostgresDatabase commits;

  private final Duration duration;
  private final String self = UUID.randomUUID().toString();
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("loam-lease"));
  private @Nullable StateLock signOfLife;
  private long term;
  private Optional<Instant> takenOver = Optional.empty();
  private Optional<String> former = Optional.empty();
  private long sent;
  private long confirmed;
  private volatile Supplier<List<Write>> everything = List::of;
  private volatile boolean lost;
  private volatile @Nullable Failure failure;

  private Lease(PostgresDatabase database, Duration duration) {
    this.database = database;
    this.duration = duration;
    commits = new PostgresDatabase(database.url);
  }

  /** Takes the lease when it is free, unless the standby gives up first. */
  static Optional<Lock> take(PostgresDatabase database, Store.Standby standby)
      throws InterruptedException {
    Lease lease = new Lease(database, standby.lease());
    boolean taken = false;
    try {
      for (boolean waits = true; waits && !taken; ) {
        try {
          LeaseRow row = LeaseRow.read(database, standby.lease());
          taken = lease.tryToTake(row);
          waits = taken || standby.awaitHolder(row.description());
        } catch (Failure e) {
          if (e.effect() != Failure.Effect.RETRYABLE) {
            throw e;
          }
          waits = standby.awaitDatabase(e);
        }
      }
      return taken ? Optional.of(lease) : Optional.empty();
    } finally {
      if (!taken) {
        lease.close();
      }
    }
  }

  /** Takes the lease, unless its holder is seen to renew it. */
  static Lock takeOrRefuse(PostgresDatabase database) {
    Lease lease = new Lease(database, Store.DEFAULT_LEASE);
    try {
      LeaseRow first = LeaseRow.read(database, Store.DEFAULT_LEASE);
      for (LeaseRow row = first;
          !lease.tryToTake(row);
          row = LeaseRow.read(database, Store.DEFAULT_LEASE)) {
        if (row.commits() != first.commits() || !row.holder().equals(first.holder())) {
          throw Failure.of(
              "State is locked",
              database
                  + " is in use by another agent, "
                  + row.description()
                  + ". Stop that one first.");
        }
        LockSupport.parkNanos(LOOK_EVERY.toNanos());
      }
      return lease;
    } catch (Failure e) {
      lease.close();
      throw e;
    }
  }

  private boolean tryToTake(LeaseRow row) {
    // The answer to this agent's own try may have been lost.
    boolean ended = row.holder().equals(self) || row.hasEnded();
    if (!ended && !row.expired()) {
      return false;
    }
    showLife();
    String table = database.qualified("lease");
    try {
      commits.send(
          "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '1s'; UPDATE "
              + table
              + " SET term = term + 1, holder = ?, description = ?, commits = 0, expires ="
              + " clock_timestamp() + ? * interval '1 ms', taken_over = CASE WHEN ? THEN taken_over"
              + " ELSE clock_timestamp() END WHERE holder = ? AND commits = ? RETURNING term,"
              + " ceil(extract(epoch FROM clock_timestamp() - taken_over))::bigint; COMMIT",
          List.of(self, description(), duration.toMillis(), ended, row.holder(), row.commits()),
          taken -> {
            term = taken.getLong(1);
            long seconds = taken.getLong(2);
            takenOver =
                Optional.of(SteadyClock.SYSTEM.instant().minusSeconds(seconds - 1))
                    .filter(any -> seconds > 0);
          },
          false);
      if (term > 0 && ended) {
        var unused = LeaseRow.signOfLife(row.holder()).toFile().delete();
      }
    } catch (SQLException e) {
      term = 0;
      if (!PostgresDatabase.state(e).equals("55P03")) {
        throw database.failure("lock", e);
      }
      // The holder was frozen in the middle of a commit, which keeps the row locked until its
      // session ends.
      database.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_catalog.pg_locks WHERE relation = '"
              + table
              + "'::regclass AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname ="
              + " current_database()) AND mode = 'RowExclusiveLock'");
    }
    if (term > 0) {
      former = Optional.of(row.description()).filter(any -> !row.holder().isEmpty());
      long pause = duration.dividedBy(RENEWALS_PER_DURATION).toMillis();
      var unused =
          renewals.scheduleWithFixedDelay(this::renew, pause, pause, TimeUnit.MILLISECONDS);
    }
    return term > 0;
  }

  private void showLife() {
    try {
      signOfLife =
          signOfLife != null
              ? signOfLife
              : StateLock.take(LeaseRow.signOfLife(self), database.toString());
    } catch (IOException e) {
      LOG.debug("A successor will have to wait for the lease: {}", e.toString());
    }
  }

  private static String description() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "an unnamed host";
    }
    return "process " + ProcessHandle.current().pid() + " on " + host;
  }

  private void renew() {
    try {
      commit(List.of());
    } catch (Failure e) {
      LOG.debug("Cannot renew the lease: {}", e.getMessage());
    }
  }

  @Override
  public synchronized void commit(List<Write> writes) {
    if (lost) {
      throw requireNonNull(failure);
    }
    List<Object> parameters =
        new ArrayList<>(List.of(self, confirmed, ++sent, duration.toMillis()));
    String sql =
        commits.transaction(
            "SELECT " + database.qualified("check_lease") + "(?, ?, ?, ?);", writes, parameters);
    try {
      commits.send(sql, parameters, row -> {}, true);
    } catch (SQLException e) {
      switch (PostgresDatabase.state(e)) {
        case "LM002" -> LOG.debug("A commit whose answer was lost had been made.");
        case "LM003" -> writeEverything(writes);
        default -> {
          failure = database.failure("write", e);
          lost = PostgresDatabase.state(e).equals("LM001");
          throw failure;
        }
      }
    }
    confirmed = sent;
    failure = null;
  }

  private void writeEverything(List<Write> then) {
    LOG.warn(
        "{} has lost commits, as a lagging replica does. Writing every record again.", database);
    long known = confirmed;
    confirmed = 0;
    try {
      commit(Stream.concat(everything.get().stream(), then.stream()).toList());
    } catch (Failure e) {
      // The next commit must find the loss again.
      confirmed = known;
      throw e;
    }
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public void check() {
    Failure last = failure;
    if (last != null) {
      throw last;
    }
  }

  @Override
  public boolean isLost() {
    return lost;
  }

  @Override
  public long term() {
    return term;
  }

  @Override
  public Optional<Duration> sinceTakeover() {
    return takenOver.map(at -> Duration.between(at, SteadyClock.SYSTEM.instant()));
  }

  @Override
  public Optional<String> tookOverFrom() {
    return former;
  }

  @Override
  public void onLostCommits(Supplier<List<Write>> all) {
    everything = all;
  }

  @Override
  public synchronized void close() {
    renewals.shutdownNow();
    try (database;
        commits;
        StateLock unused = signOfLife) {
      if (term > 0 && !lost) {
        commits.send(
            "UPDATE " + database.qualified("lease") + " SET holder = '' WHERE holder = ?",
            List.of(self),
            row -> {},
            true);
      }
      Files.deleteIfExists(LeaseRow.signOfLife(self));
    } catch (SQLException | IOException e) {
      LOG.debug("The lease is left to expire: {}", e.getMessage());
    }
  }
}
