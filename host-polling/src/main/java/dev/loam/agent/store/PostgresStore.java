package dev.loam.agent.store;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A state in a schema of a PostgreSQL database. */
final class PostgresStore implements Store {
  private final PostgresUrl url;
  private volatile boolean seen;

  PostgresStore(PostgresUrl url) {
    this.url = url;
  }

  @Override
  public String description() {
    return "state in " + url;
  }

  @Override
  public boolean exists() {
    try (PostgresDatabase database = new PostgresDatabase(url)) {
      seen = seen || database.exists();
      return seen;
    }
  }

  @Override
  public PostgresDatabase open() {
    return open(
        () -> {
          throw missing(".");
        });
  }

  private PostgresDatabase open(Runnable onNew) {
    PostgresDatabase database = new PostgresDatabase(url);
    try {
      if (!database.exists()) {
        onNew.run();
        PostgresSchema.create(database);
      }
      seen = true;
      return database;
    } catch (Failure e) {
      database.close();
      throw e;
    }
  }

  @Override
  public Lock lock(Runnable onNew) {
    return Lease.takeOrRefuse(open(onNew));
  }

  @Override
  public Optional<Lock> lead(Runnable onNew, Standby standby) throws InterruptedException {
    return Lease.take(open(onNew), standby);
  }

  @Override
  public Optional<String> holder() {
    try (PostgresDatabase database = new PostgresDatabase(url)) {
      return exists()
          ? Optional.of(LeaseRow.read(database, Store.DEFAULT_LEASE))
              .filter(LeaseRow::isLive)
              .map(LeaseRow::description)
          : Optional.empty();
    }
  }

  @Override
  public List<Store> neighbours() {
    try (PostgresDatabase database = new PostgresDatabase(url)) {
      return PostgresSchema.all(database).stream()
          .filter(schema -> schema.matches(PostgresUrl.SCHEMA))
          .<Store>map(schema -> new PostgresStore(url.inSchema(schema)))
          .toList();
    }
  }

  @Override
  public Map<String, String> peek() {
    Map<String, String> records = new HashMap<>();
    try (Database database = open()) {
      database.read(Table.RECORDS, row -> records.put(row.get("address"), row.get("record")));
    } catch (Failure anotherTeams) {
      records.clear();
    }
    return records;
  }

  /** The tables stay, and so do the rights that roles have on them. */
  @Override
  public Optional<Path> restore(Path copy, Copier copier) {
    List<Write> writes = new ArrayList<>(Stream.of(Table.values()).map(Write::clear).toList());
    try (Database backup = SqliteStore.openCopy(copy, false)) {
      writes.addAll(copier.restored(backup, true));
    } catch (IOException e) {
      throw Failure.of("Nothing restored", copy + ": " + e);
    }
    Optional<Path> old =
        Optional.of(Path.of(copy + ".before-restore-" + System.currentTimeMillis()))
            .filter(any -> exists());
    try (Lock lock = lock(() -> {})) {
      old.ifPresent(file -> Store.writeFile(file, copier.backup(lock.database())));
      lock.commit(writes);
    }
    return old;
  }

  @Override
  public void grant(Rights rights, String role) {
    try (PostgresDatabase database = open()) {
      PostgresSchema.grant(database, rights, role);
    }
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
