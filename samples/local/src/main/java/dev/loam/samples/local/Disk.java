package dev.loam.samples.local;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The provider's client: what its resources share about paths, and one watcher for them all. */
final class Disk implements AutoCloseable {
  private final Map<WatchKey, Map<Path, Set<Runnable>>> listeners = new HashMap<>();
  private Optional<WatchService> service = Optional.empty();

  static List<String> itself(String path) {
    return List.of(Path.of(path).toAbsolutePath().normalize().toString());
  }

  static List<String> ancestors(String path) {
    return Stream.iterate(
            Path.of(path).toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
        .skip(1)
        .map(Path::toString)
        .toList();
  }

  /** Opens a file for writing from the start. The modes apply only to what has to be made. */
  static OutputStream overwrite(Path file, Mode fileMode, Mode directoryMode) throws IOException {
    Path directory = file.getParent();
    if (directory != null && !Files.isDirectory(directory)) {
      Files.createDirectories(directory, directoryMode.atCreation());
    }
    return Channels.newOutputStream(
        Files.newByteChannel(
            file,
            Set.of(
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.TRUNCATE_EXISTING),
            fileMode.atCreation()));
  }

  synchronized AutoCloseable watch(Path path, Runnable changed) throws IOException {
    if (service.isEmpty()) {
      WatchService started = FileSystems.getDefault().newWatchService();
      service = Optional.of(started);
      Thread thread = new Thread(() -> deliver(started), "local-events");
      thread.setDaemon(true);
      thread.start();
    }
    Path absolute = path.toAbsolutePath().normalize();
    List<Runnable> stops = new ArrayList<>(List.of(watchEntry(absolute, changed)));
    // A directory that is renamed tells only its parent, so each one above is watched too.
    for (Path above = absolute.getParent();
        above != null && above.getParent() != null;
        above = above.getParent()) {
      try {
        stops.add(watchEntry(above, changed));
      } catch (IOException e) {
        // The path itself is watched, and a poll finds what happens further up.
        break;
      }
    }
    return () -> stops.forEach(Runnable::run);
  }

  private Runnable watchEntry(Path absolute, Runnable changed) throws IOException {
    WatchKey key =
        Objects.requireNonNullElse(absolute.getParent(), absolute)
            .register(
                service.orElseThrow(),
                StandardWatchEventKinds.ENTRY_CREATE,
                StandardWatchEventKinds.ENTRY_MODIFY,
                StandardWatchEventKinds.ENTRY_DELETE);
    Path name = Objects.requireNonNullElse(absolute.getFileName(), absolute);
    listeners
        .computeIfAbsent(key, any -> new HashMap<>())
        .computeIfAbsent(name, any -> new HashSet<>())
        .add(changed);
    return () -> unwatch(key, name, changed);
  }

  private synchronized void unwatch(WatchKey key, Path name, Runnable changed) {
    Map<Path, Set<Runnable>> names = listeners.getOrDefault(key, new HashMap<>());
    names.computeIfPresent(
        name, (same, those) -> those.remove(changed) && those.isEmpty() ? null : those);
    if (names.isEmpty()) {
      listeners.remove(key);
      key.cancel();
    }
  }

  private void deliver(WatchService events) {
    try {
      while (true) {
        affected(events.take()).forEach(Runnable::run);
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      // The provider is closing.
    }
  }

  private synchronized List<Runnable> affected(WatchKey key) {
    List<WatchEvent<?>> events = key.pollEvents();
    Map<Path, Set<Runnable>> names = listeners.getOrDefault(key, Map.of());
    // When events were lost, or the directory itself is gone, anything in it may have changed.
    boolean all =
        !key.reset()
            || events.stream().anyMatch(event -> event.kind() == StandardWatchEventKinds.OVERFLOW);
    return (all
            ? names.values().stream()
            : events.stream().map(event -> names.getOrDefault((Path) event.context(), Set.of())))
        .flatMap(Set::stream)
        .distinct()
        .toList();
  }

  @Override
  public synchronized void close() throws IOException {
    if (service.isPresent()) {
      service.get().close();
    }
  }
}
