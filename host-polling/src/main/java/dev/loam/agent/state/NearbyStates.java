package dev.loam.agent.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.ResourceRecord;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the state files in a directory, whatever they are called. */
public final class NearbyStates {
  private NearbyStates() {}

  /** Returns the first state file in a directory whose records pass a test. It changes no file. */
  public static Optional<Path> find(Path directory, Predicate<Map<String, ResourceRecord>> test) {
    return Stream.ofNullable(directory.toFile().listFiles(File::isFile))
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted()
        .filter(file -> test.test(records(file)))
        .findFirst();
  }

  private static Map<String, ResourceRecord> records(Path file) {
    try {
      Database.checkIsState(file);
      // Where there is no log, SQLite would make one and leave it behind.
      Database.Access access =
          Files.exists(Database.log(file))
              ? Database.Access.READ
              : Database.Access.READ_WITHOUT_LOG;
      try (StateView state = new StateView(Database.checked(file, access))) {
        return state.records();
      }
    } catch (Failure notAState) {
      return Map.of();
    }
  }
}
