package dev.loam.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The JDKs to run on, and the start-up cache that the runs share. */
final class Machine {
  static final Path CACHE = Io.directory(Built.SCRATCH.resolve("cache-" + UUID.randomUUID()));

  private Machine() {}

  /** Returns, by name, the environment of a user who has each JDK and has set nothing else. */
  static Map<String, Map<String, String>> jdks() {
    Map<String, Map<String, String>> jdks = new LinkedHashMap<>();
    for (String home :
        System.getenv().getOrDefault("LOAM_JDKS", System.getProperty("java.home")).split(":", -1)) {
      jdks.put(
          "JDK "
              + Io.read(Path.of(home, "release"))
                  .replaceAll("(?s).*\\bJAVA_VERSION=\"(\\d+).*", "$1"),
          Map.of(
              "JAVA_HOME",
              home,
              "LOAM_JAVA_OPTS",
              System.getenv().getOrDefault("LOAM_JAVA_OPTS", ""),
              "SSL_CERT_FILE",
              "",
              "SSL_CERT_DIR",
              "",
              "XDG_CACHE_HOME",
              CACHE.toString()));
    }
    return jdks;
  }

  /** Returns the environment with the last of those JDKs. */
  static Map<String, String> environment() {
    return List.copyOf(jdks().values()).get(jdks().size() - 1);
  }

  /** Times a {@code loam} command that must succeed. */
  static Race.Lap loam(Path directory, Object... arguments) {
    return watch(() -> new Run(directory, environment(), Built.LOAM, List.of(arguments)));
  }

  static Path newDirectory() {
    return Io.directory(Built.SCRATCH.resolve("work-" + UUID.randomUUID()));
  }

  /**
   * Waits for a shared JVM to end and for an archive to be made, so that neither slows the next
   * run.
   */
  static Race.Lap settled(Race.Lap lap) {
    Waits.until(
        () ->
            assertThat(
                    ProcessHandle.allProcesses()
                        .flatMap(process -> process.info().commandLine().stream()))
                .noneMatch(command -> command.contains(CACHE.toString())));
    return lap;
  }

  /** Times a command to its end. Its peak memory is the last that was seen while it ran. */
  static Race.Lap watch(Supplier<Run> command) {
    AtomicLong peak = new AtomicLong();
    Race.Lap lap =
        Race.Lap.of(
            () -> {
              Run run = command.get();
              CompletableFuture<?> sampler =
                  CompletableFuture.runAsync(
                      () -> {
                        while (run.handle().isAlive()) {
                          peak.accumulateAndGet(run.vital("VmHWM"), Math::max);
                          LockSupport.parkNanos(20_000_000);
                        }
                      });
              run.expect(0);
              sampler.cancel(false);
            });
    return settled(new Race.Lap(lap.seconds(), peak.get() >> 10));
  }
}
