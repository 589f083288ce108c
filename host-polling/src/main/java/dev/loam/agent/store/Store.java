package dev.loam.agent.store;

import dev.loam.engine.diagnostic.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The place of one state. Its text form is what {@code --state} takes, and has no password. */
public sealed interface Store permits SqliteStore, PostgresStore {
  /** How long a lease lasts without being renewed, unless an agent says. */
  Duration DEFAULT_LEASE = Duration.ofSeconds(15);

  /** Decides whether an agent goes on waiting for the lease that another one has. */
  interface Standby {
    /** Returns how long this agent's own lease lasts without being renewed. */
    Duration lease();

    /** Pauses, and returns whether to look again. */
    boolean awaitHolder(String holder) throws InterruptedException;

    /** Does the same while the database cannot be reached. */
    boolean awaitDatabase(Failure why) throws InterruptedException;
  }

  /** Turns one state into the writes that make another. */
  interface Copier {
    /** Returns the writes for a file that has the same contents. */
    List<Write> backup(Database source);

    /** Returns the writes for a state that goes on from a backup. */
    List<Write> restored(Database backup, boolean toShared);
  }

  /** Returns the store that a user has named with a path or a {@code postgresql://} URL. */
  static Store of(String name, Map<String, String> environment) {
    return name.matches(
            "(?s)(?i)\\s*(jdbc:|postgres(ql)?:|[a-z][a-z0-9+]+://|(.*\\s)?(host|dbname|password)=).*")
        ? new PostgresStore(PostgresUrl.parse(name.strip(), environment))
        : of(Path.of(name), environment);
  }

  /** Returns the store that is a file. */
  static Store of(Path file, Map<String, String> environment) {
    return new SqliteStore(
        file, environment.getOrDefault("SUDO_USER", System.getProperty("user.name")));
  }

  /** Returns each file in a directory as a store, whether or not it is a state. */
  static List<Store> filesIn(Path directory) {
    return Stream.ofNullable(directory.toFile().listFiles(File::isFile))
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted()
        .map(file -> of(file, Map.of()))
        .toList();
  }

  /** Makes a new state file, whole or not at all. */
  static void writeFile(Path file, List<Write> contents) {
    try {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw Failure.of("Cannot back up the state", file + " exists already; name a new file.");
      }
      SqliteDatabase.create(file, contents);
    } catch (IOException e) {
      throw Failure.of("Cannot back up the state", file + " cannot be made: " + e);
    }
  }

  /** Returns words such as "state file at state.db", for a message. */
  String description();

  boolean exists();

  /** Opens the state for a command that needs no lock. */
  Database open();

  /**
   * Locks the state, or fails if an agent is using it.
   *
   * @param onNew runs before a state is started, and may refuse that
   */
  Lock lock(Runnable onNew);

  /** Does the same, but stands by where the store allows that. It is empty if that is given up. */
  default Optional<Lock> lead(Runnable onNew, Standby standby) throws InterruptedException {
    return Optional.of(lock(onNew));
  }

  /** Returns a description of the agent that has the lock, if any has. */
  Optional<String> holder();

  /** Returns the states that a slip could have turned into this one. */
  List<Store> neighbours();

  /**
   * Returns the text of each record by address, or none if this is no state that can be read. It
   * changes no file.
   */
  Map<String, String> peek();

  /**
   * Puts a backup in the place of the state, which may be missing, and returns the file in which
   * the old one is kept.
   *
   * @param copy a state file. If that is this store's own, its log is left out.
   */
  Optional<Path> restore(Path copy, Copier copier);

  /** Gives a database role the rights that a kind of user needs. */
  default void grant(Rights rights, String role) {
    throw Failure.of(
        "Nothing granted",
        this + " is a file, which only its owner can read. Roles need a state in PostgreSQL.");
  }

  /** Returns the failure for a state that does not exist. */
  default Failure missing(String more) {
    return Failure.of("No state", "There is no " + description() + more);
  }
}
