package dev.loam.it.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;

/**
 * A backend that is a directory, so that it outlives a killed process and its objects can be
 * counted. A test steers each call through a hook, which is a file too.
 */
public final class Lab {
  /** What a call does when it comes to a hook. */
  public enum Hook {
    FAIL,
    REJECT,
    RETRY_ONCE,
    BLOCK,
    INVISIBLE,
    ADD_KEY
  }

  private final Path directory;

  public Lab(Path directory) {
    this.directory = directory;
    io(() -> Files.createDirectories(directory.resolve("objects")));
  }

  public Path directory() {
    return directory;
  }

  /** Sets a hook at a point such as "after-create", for one name if that follows a dot. */
  public void set(String point, Hook hook) {
    Path draft = directory.resolve("draft-" + UUID.randomUUID());
    io(
        () ->
            Files.move(
                Files.writeString(draft, hook.name()),
                directory.resolve(point),
                StandardCopyOption.ATOMIC_MOVE));
  }

  public void clear(String point) {
    io(() -> Files.deleteIfExists(directory.resolve(point)));
  }

  boolean is(String point, Hook hook) {
    return text(directory.resolve(point)).equals(Optional.of(hook.name()));
  }

  /** Notes that a call has come to a point, and does what a hook there says. */
  void reach(String point, String name, String secrets) throws InterruptedException {
    // Not through a channel, which an interrupt would close.
    io(
        () -> {
          try (OutputStream log = new FileOutputStream(directory.resolve("calls").toFile(), true)) {
            log.write((point + " " + name + "\n").getBytes(UTF_8));
          }
          return log();
        });
    for (String hook : List.of(point, point + "." + name)) {
      while (is(hook, Hook.BLOCK)) {
        Thread.sleep(20);
      }
      if (is(hook, Hook.FAIL)) {
        System.out.println("about to fail with " + secrets);
        throw new IllegalStateException("the lab broke at " + point + ", given " + secrets);
      } else if (is(hook, Hook.REJECT)) {
        throw new RejectedException("the lab refused at " + point);
      } else if (is(hook, Hook.RETRY_ONCE)) {
        clear(hook);
        throw new RetryableException("the lab is busy");
      }
    }
  }

  private Path log() {
    return directory.resolve("calls");
  }

  /** Returns the calls so far that start with any of the prefixes, such as "update a". */
  public List<String> calls(String... prefixes) {
    return text(log())
        .orElse("")
        .lines()
        .filter(call -> Arrays.stream(prefixes).anyMatch(call::startsWith))
        .toList();
  }

  public void awaitCall(String call) {
    try {
      for (int tries = 0; calls(call).isEmpty(); tries++) {
        if (tries > 6000) {
          throw new AssertionError("There was no call " + call);
        }
        Thread.sleep(20);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public List<String> ids() {
    return Arrays.stream(directory.resolve("objects").toFile().list()).sorted().toList();
  }

  /** Returns each object's name, once for each object. */
  public List<String> names() {
    return ids().stream()
        .flatMap(id -> get(id).stream())
        .map(object -> object.get("name"))
        .sorted()
        .toList();
  }

  public Map<String, String> only(String name) {
    List<Map<String, String>> found =
        ids().stream()
            .flatMap(id -> get(id).stream())
            .filter(object -> object.get("name").equals(name))
            .toList();
    if (found.size() != 1) {
      throw new AssertionError("There are " + found.size() + " objects named " + name);
    }
    return found.get(0);
  }

  public Optional<Map<String, String>> get(String id) {
    return text(directory.resolve("objects").resolve(id))
        .map(
            text -> {
              Map<String, String> object = new TreeMap<>();
              text.lines()
                  .map(line -> line.split("=", 2))
                  .forEach(pair -> object.put(pair[0], pair[1]));
              return object;
            });
  }

  public void put(Map<String, String> object) {
    Path draft = directory.resolve("draft-" + UUID.randomUUID());
    String text =
        object.entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .collect(joining("\n"));
    io(
        () ->
            Files.move(
                Files.writeString(draft, text),
                directory.resolve("objects").resolve(object.get("id")),
                StandardCopyOption.ATOMIC_MOVE));
  }

  public void edit(String name, String field, String value) {
    Map<String, String> object = only(name);
    object.put(field, value);
    put(object);
  }

  public void remove(String id) {
    io(() -> Files.deleteIfExists(directory.resolve("objects").resolve(id)));
  }

  private static Optional<String> text(Path file) {
    return io(
        () -> {
          try (InputStream in = new java.io.FileInputStream(file.toFile())) {
            return Optional.of(new String(in.readAllBytes(), UTF_8));
          } catch (java.io.FileNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  private static <T> T io(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
