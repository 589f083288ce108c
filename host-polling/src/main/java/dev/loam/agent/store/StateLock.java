package dev.loam.agent.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.OwnerOnly;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a second agent off a state file. The system lifts it when the process ends, however that
 * happens.
 */
final class StateLock implements AutoCloseable {
  // Closing any channel to a file drops the whole process's lock on it, so a second is never
  // opened.
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final Map<Path, Optional<Object>> guarded = new ConcurrentHashMap<>();

  private StateLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Work on a state file's real path, which takes over the lock unless it throws. */
  interface Locked<T> {
    T run(Path real, StateLock lock) throws IOException;
  }

  static <T> T locking(Path file, Locked<T> work) {
    try {
      if (Files.isDirectory(file)) {
        throw Failure.of("Cannot open the state", file + " is a directory; name a file.");
      }
      // Every name for one file must lead to one lock.
      Path absolute = file.toAbsolutePath();
      Path real =
          Files.exists(file, LinkOption.NOFOLLOW_LINKS)
              ? file.toRealPath()
              : requireNonNull(absolute.getParent()).toRealPath().resolve(absolute.getFileName());
      StateLock lock = take(Path.of(real + ".lock"), real.toString());
      try {
        return work.run(real, lock);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (NoSuchFileException e) {
      throw Failure.of(
          "Cannot open the state",
          e.getFile() + " does not exist. Make the directory, or correct --state.");
    } catch (IOException e) {
      throw Failure.of("Cannot open the state", file + ": " + e);
    }
  }

  /** Returns whether an agent has a state file's lock. */
  static boolean isHeld(Path state) {
    try {
      return isTaken(Path.of(state.toRealPath() + ".lock"));
    } catch (IOException neverLocked) {
      return false;
    }
  }

  /** Returns whether a process has the lock on a lock file. */
  static boolean isTaken(Path file) throws IOException {
    if (HELD_HERE.contains(file)) {
      return true;
    }
    // Two looks at once from one JVM would clash.
    synchronized (HELD_HERE) {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
        return channel.tryLock(0, Long.MAX_VALUE, true) == null;
      }
    }
  }

  static StateLock take(Path file, String state) throws IOException {
    if (!HELD_HERE.add(file)) {
      throw inUse(state, String.valueOf(ProcessHandle.current().pid()));
    }
    boolean taken = false;
    try {
      FileChannel channel =
          FileChannel.open(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              OwnerOnly.attributes());
      if (channel.tryLock() == null) {
        channel.close();
        throw inUse(state, Files.readString(file).strip());
      }
      channel
          .truncate(0)
          .write(ByteBuffer.wrap(String.valueOf(ProcessHandle.current().pid()).getBytes(UTF_8)));
      StateLock lock = new StateLock(file, channel);
      lock.guard(file);
      taken = true;
      return lock;
    } finally {
      if (!taken) {
        HELD_HERE.remove(file);
      }
    }
  }

  /** Notes which file has this name now, for {@link #check}. */
  void guard(Path other) throws IOException {
    guarded.put(other, identity(other));
  }

  /**
   * Fails if a file has been removed or replaced. The system would go on writing to the old one,
   * and would let a second agent lock the new one.
   */
  void check() {
    guarded.forEach(
        (path, was) -> {
          if (!isStill(path, was)) {
            throw Failure.of(
                "The state has been taken away",
                path
                    + " was removed or replaced while this agent was using it, so no change is"
                    + " started. Stop the agent, see that the state file is in place, and start it"
                    + " again.");
          }
        });
  }

  private static boolean isStill(Path path, Optional<Object> was) {
    try {
      return identity(path).equals(was);
    } catch (IOException gone) {
      return false;
    }
  }

  private static Optional<Object> identity(Path path) throws IOException {
    return Optional.ofNullable(Files.readAttributes(path, BasicFileAttributes.class).fileKey());
  }

  private static Failure inUse(String state, String process) {
    return Failure.of(
        "State is locked",
        state + " is in use by another agent, in process " + process + ". Stop that one first.");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw Failure.of("Cannot unlock the state", e.toString());
    }
    HELD_HERE.remove(file);
  }
}
