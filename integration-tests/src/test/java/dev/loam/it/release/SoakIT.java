package dev.loam.it.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Both long-running hosts under constant churn, to show that nothing piles up in them. It is for
 * the long run.
 */
class SoakIT {
  private static final Duration LENGTH = Duration.ofMinutes(15);
  private static final int LIVE = 100;
  private static final int EACH_ROUND = 4;

  private record Vitals(long kibibytes, long threads, long descriptors) {}

  @TestFactory
  Stream<DynamicTest> underChurn(@TempDir Path directory) {
    return Stream.of(
            DynamicTest.dynamicTest(
                "memory, threads and descriptors stay flat", () -> soak(directory)))
        .filter(any -> LongRun.ON);
  }

  private void soak(Path directory) throws Exception {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    Path config = Io.write(directory.resolve("agent.yaml"), "resource: {}");
    Map<String, String> defaults = Map.of("LOAM_JAVA_OPTS", "");
    Map<String, List<Vitals>> samples =
        Map.of("agent", new ArrayList<>(), "controller", new ArrayList<>());
    new Run(directory, defaults, Built.LOAM, "agent", "init", "--state=state.db").expect(0);
    try (Run agent =
            new Run(
                    directory,
                    defaults,
                    Built.LOAM,
                    "agent",
                    "run",
                    config,
                    "--providers",
                    Built.LOCAL_JARS,
                    "--state=state.db",
                    "--poll=5s",
                    "--removal-delay=0s",
                    "--max-removals=1000")
                .awaitOutput("Running");
        Run controller =
            new Run(
                    directory,
                    defaults,
                    Built.LOAM,
                    cluster.controllerFor(namespace),
                    "--providers",
                    Built.LOCAL_JARS,
                    "--poll=30s")
                .awaitOutput("Leading")) {
      var files =
          cluster
              .client()
              .genericKubernetesResources("local.loam.dev/v1alpha1", "File")
              .inNamespace(namespace);
      int next = 0;
      for (Instant end = Instant.now().plus(LENGTH);
          Instant.now().isBefore(end);
          Thread.sleep(2000)) {
        for (int last = next + EACH_ROUND; next < last; next++) {
          cluster
              .client()
              .resource(
"""
apiVersion: local.loam.dev/v1alpha1
kind: File
metadata: {name: f%d, namespace: %s}
spec: {forProvider: {filename: controller/%1$d, content: x}}
"""
                      .formatted(next, namespace))
              .create();
          files.withName("f" + Math.max(0, next - LIVE) + (next < LIVE ? "-none" : "")).delete();
        }
        Files.move(
            Io.write(
                directory.resolve("draft"),
                IntStream.range(Math.max(0, next - LIVE), next)
                    .mapToObj("    f%d: {filename: agent/%1$d, content: x}\n"::formatted)
                    .collect(joining("", "resource:\n  local_file:\n", ""))),
            config,
            StandardCopyOption.ATOMIC_MOVE);
        for (String host : samples.keySet()) {
          Files.deleteIfExists(directory.resolve(host).resolve(String.valueOf(next - LIVE / 2)));
          Run run = host.equals("agent") ? agent : controller;
          samples
              .get(host)
              .add(
                  new Vitals(
                      run.vital("VmRSS"),
                      run.vital("Threads"),
                      new File("/proc/" + run.handle().pid() + "/fd").list().length));
        }
      }
      List<String> wanted = IntStream.range(next - LIVE, next).mapToObj(String::valueOf).toList();
      samples
          .keySet()
          .forEach(
              host ->
                  Waits.until(
                      () ->
                          assertThat(directory.resolve(host).toFile().list())
                              .as(host)
                              .containsExactlyInAnyOrderElementsOf(wanted)));
      System.out.println("Each host made " + next + " objects.");
    }
    // The first third is left to the JIT compiler.
    samples.forEach(
        (host, all) -> System.out.println(host + ": " + third(all, 1) + " then " + third(all, 2)));
    samples.forEach(
        (host, all) -> {
          assertThat(third(all, 2).kibibytes())
              .as(host + "'s memory")
              .isLessThan(third(all, 1).kibibytes() * 110 / 100);
          assertThat(third(all, 2).threads())
              .as(host + "'s threads")
              .isLessThanOrEqualTo(third(all, 1).threads() + 8);
          assertThat(third(all, 2).descriptors())
              .as(host + "'s descriptors")
              .isLessThanOrEqualTo(third(all, 1).descriptors() + 4);
        });
  }

  /** Returns the medians of one third of the samples. */
  private static Vitals third(List<Vitals> all, int which) {
    List<Vitals> part = all.subList(all.size() * which / 3, all.size() * (which + 1) / 3);
    Function<ToLongFunction<Vitals>, Long> median =
        figure -> part.stream().mapToLong(figure).sorted().toArray()[part.size() / 2];
    return new Vitals(
        median.apply(Vitals::kibibytes),
        median.apply(Vitals::threads),
        median.apply(Vitals::descriptors));
  }
}
