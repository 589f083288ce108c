package dev.loam.agent.store;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A state in a SQLite file.
 *
 * @param user the name that goes into the audit log
 */
record SqliteStore(Path file, String user) implements Store {
  @Override
  public String description() {
    return "state file at " + file;
  }

  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  @Override
  public Database open() {
    if (!Files.isRegularFile(file)) {
      throw missing(".");
    }
    return SqliteDatabase.open(file, user);
  }

  @Override
  public Lock lock(Runnable onNew) {
    SqliteLibrary.load();
    if (Files.isRegularFile(file)) {
      SqliteDatabase.checkIsState(file);
    }
    return StateLock.locking(
        file,
        (real, lock) -> {
          if (!Files.exists(real)) {
            onNew.run();
            SqliteDatabase.create(real, List.of());
          }
          return new SqliteLock(real, user, lock);
        });
  }

  @Override
  public Optional<String> holder() {
    return Optional.of("another process").filter(any -> StateLock.isHeld(file));
  }

  @Override
  public List<Store> neighbours() {
    return Store.filesIn(requireNonNull(file.toAbsolutePath().normalize().getParent()));
  }

  @Override
  public Map<String, String> peek() {
    Map<String, String> records = new HashMap<>();
    try {
      SqliteDatabase.checkIsState(file);
      // Where there is no log, SQLite would make one and leave it behind.
      boolean hasLog = Files.exists(SqliteDatabase.log(file));
      try (Database database =
          SqliteDatabase.checked(
              file, hasLog ? SqliteDatabase.Access.READ : SqliteDatabase.Access.READ_WITHOUT_LOG)) {
        database.read(Table.RECORDS, row -> records.put(row.get("address"), row.get("record")));
      }
    } catch (Failure notAState) {
      records.clear();
    }
    return records;
  }

  /** A crash at any point leaves the old state whole, or a file beside a log that is refused. */
  @Override
  public Optional<Path> restore(Path copy, Copier copier) {
    return StateLock.locking(
        file,
        (real, lock) -> {
          boolean exists = Files.exists(real);
          Path draft;
          try (Database source = openCopy(copy, exists && Files.isSameFile(copy, real))) {
            draft =
                SqliteDatabase.draft(
                    real,
                    copier.restored(source, false).stream()
                        .map(write -> SqliteDatabase.signed(write, user))
                        .toList());
          }
          Path old = Path.of(real + ".before-restore-" + System.currentTimeMillis());
          if (exists) {
            OwnerOnly.restrict(real, SqliteDatabase.log(real));
            Files.copy(real, old, StandardCopyOption.COPY_ATTRIBUTES);
          }
          Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
          if (Files.exists(SqliteDatabase.log(real))) {
            Files.move(SqliteDatabase.log(real), SqliteDatabase.log(old));
          }
          Files.deleteIfExists(Path.of(real + "-shm"));
          lock.close();
          return Optional.of(old).filter(any -> exists);
        });
  }

  static Database openCopy(Path copy, boolean withoutItsLog) throws IOException {
    return withoutItsLog || !Files.exists(SqliteDatabase.log(copy.toRealPath()))
        ? SqliteDatabase.checked(copy, SqliteDatabase.Access.READ_WITHOUT_LOG)
        : SqliteDatabase.open(copy, "");
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
