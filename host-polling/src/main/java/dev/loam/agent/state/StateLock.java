package dev.loam.agent.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.lifecycle.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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

  private StateLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static StateLock take(Path state) throws IOException {
    Path file = Path.of(state + ".lock");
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
      taken = true;
      return new StateLock(file, channel);
    } finally {
      if (!taken) {
        HELD_HERE.remove(file);
      }
    }
  }

  private static Failure inUse(Path state, String process) {
    return Failure.of(
        "State is locked",
        state + " is in use by another agent, in process " + process + ". Stop that one first.");
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD_HERE.remove(file);
  }
}
