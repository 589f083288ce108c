package dev.loam.agent.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/** Puts a backup in the place of a state file. */
public final class Restore {
  private Restore() {}

  /**
   * Restores a state file, which may be damaged or missing, and returns where the old one is kept.
   * The world has moved on since the copy was made, so its approvals are dropped, and its next plan
   * needs one.
   *
   * @param copy a state file; if that is {@code file} itself, its log is left out
   */
  public static Optional<Path> restore(Path copy, Path file) {
    if (!Files.isRegularFile(copy)) {
      throw Failure.of("Nothing restored", "There is no backup at " + copy + ".");
    }
    return StateLock.locking(
        file,
        (real, lock) -> {
          Path draft = Path.of(real + ".new");
          Files.deleteIfExists(draft);
          boolean inPlace = Files.exists(real) && Files.isSameFile(copy, real);
          try (StateView source =
              new StateView(
                  inPlace || !Files.exists(Database.log(copy.toRealPath()))
                      ? Database.checked(copy, Database.Access.READ_WITHOUT_LOG)
                      : Database.open(copy))) {
            List<Database.Write> writes =
                List.of(
                    Database.Write.of("DELETE FROM approvals"),
                    Database.Write.of("DELETE FROM statuses"),
                    Database.Write.of("INSERT OR REPLACE INTO facts VALUES ('restored', '')"),
                    StateView.audit("", "restored from " + copy));
            var unusedUnlessDamaged = source.records();
            source.backUp(draft);
            try (Database restored = new Database(draft, Database.Access.WRITE)) {
              restored.commit(writes);
            }
          }
          Optional<Path> kept = swap(draft, real);
          lock.close();
          return kept;
        });
  }

  /** A crash at any point leaves the old state whole, or a file beside a log that is refused. */
  private static Optional<Path> swap(Path draft, Path file) throws IOException {
    Path old = Path.of(file + ".before-restore-" + System.currentTimeMillis());
    boolean exists = Files.exists(file);
    if (exists) {
      OwnerOnly.restrict(file, Database.log(file));
      Files.copy(file, old, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (Files.exists(Database.log(file))) {
      Files.move(Database.log(file), Database.log(old));
    }
    Files.deleteIfExists(Path.of(file + "-shm"));
    return exists ? Optional.of(old) : Optional.empty();
  }
}
