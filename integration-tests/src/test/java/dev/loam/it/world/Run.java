package dev.loam.it.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A real process, whose output goes to files. Closing it kills it by its process id. */
public final class Run implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  public Run(Path directory, Map<String, String> environment, Object... command) {
    try {
      out = Files.createTempFile(Built.SCRATCH, "out", ".txt");
      err = Files.createTempFile(Built.SCRATCH, "err", ".txt");
      ProcessBuilder builder =
          new ProcessBuilder(InJvm.flatten(command))
              .directory(directory.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      // Tests are short and share two cores, so compiling hard only slows them.
      builder.environment().put("LOAM_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
      builder.environment().put("XDG_CACHE_HOME", Built.SCRATCH.resolve("cache").toString());
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Returns a line of what Linux says about it, such as VmRSS in KiB or Threads. */
  public long vital(String name) {
    return Io.read(Path.of("/proc", String.valueOf(process.pid()), "status"))
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  public int status() {
    return process.onExit().orTimeout(LongRun.ON ? 60 : 5, TimeUnit.MINUTES).join().exitValue();
  }

  public Run expect(int status) {
    assertThat(status()).as(this::all).isEqualTo(status);
    return this;
  }

  public String out() {
    return Io.read(out);
  }

  public String all() {
    return out() + Io.read(err);
  }

  public Run awaitOutput(String text) {
    Waits.until(() -> assertThat(all()).contains(text));
    return this;
  }

  public void signal(String name) {
    signal(name, process.pid());
  }

  /** Signals a process, or with a negative id its group. */
  public static void signal(String name, long id) {
    new Run(Built.SCRATCH, Map.of(), "bash", "-c", "kill -s \"$0\" -- \"$1\"", name, id).expect(0);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
