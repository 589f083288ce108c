package dev.loam.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Ends a program if this JVM dies first, even by SIGKILL. It is a shell that waits on a pipe from
 * here, and acts if that closes before it is dismissed.
 */
final class Watchdog implements AutoCloseable {
  private static final String SHELL = "/bin/sh";
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      read -r pid || exit
      read -r dismissed && exit
      kill -s TERM "$pid"
      left=$1
      while [ "$left" -gt 0 ] && kill -s 0 "$pid"; do command -p sleep 0.1; left=$((left - 1)); done
      kill -s KILL -- "-$pid" || kill -s KILL "$pid"
      """;

  private final OutputStream pipe;

  private Watchdog(OutputStream pipe) {
    this.pipe = pipe;
  }

  /** Starts one, before its program. Where there is no shell, as on Windows, it does nothing. */
  static Watchdog start(Optional<String> setsid, Duration grace) {
    if (!new File(SHELL).canExecute()) {
      return new Watchdog(OutputStream.nullOutputStream());
    }
    // A session of its own keeps it out of reach of a signal to this JVM's whole process group.
    List<String> command =
        Stream.concat(
                setsid.stream(),
                Stream.of(
                    SHELL, "-c", SCRIPT, "loam-watchdog", String.valueOf(grace.toMillis() / 100)))
            .toList();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    try {
      return new Watchdog(builder.start().getOutputStream());
    } catch (IOException e) {
      throw new RejectedException("Cannot start " + SHELL, e);
    }
  }

  void watch(Process program) {
    tell(String.valueOf(program.pid()));
  }

  private void tell(String line) {
    try {
      pipe.write((line + "\n").getBytes(UTF_8));
      pipe.flush();
    } catch (IOException e) {
      System.getLogger(Watchdog.class.getName())
          .log(System.Logger.Level.DEBUG, "A watchdog has been killed", e);
    }
  }

  /** Dismisses it, whether or not it was given a program. */
  @Override
  public void close() {
    tell("\n");
    try {
      pipe.close();
    } catch (IOException e) {
      // The watchdog has ended already.
    }
  }
}
