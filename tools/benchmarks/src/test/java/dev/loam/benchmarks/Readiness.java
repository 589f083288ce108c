package dev.loam.benchmarks;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/**
 * Brings {@code File}s that are already in the cluster to Ready, with the controller and with a
 * bare client.
 */
final class Readiness {
  private static final String FILES = "/apis/local.loam.dev/v1alpha1/namespaces/%s/files";

  private final Kubernetes cluster = Kubernetes.shared();
  private final Map<String, String> environment = Machine.environment();
  private final int count;

  Readiness(int count) {
    this.count = count;
  }

  void run() {
    cluster
        .apply(
            new Run(
                    Built.SCRATCH,
                    environment,
                    Built.LOAM,
                    "k8s",
                    "crds",
                    "--providers",
                    Built.LOCAL_JARS)
                .expect(0)
                .out())
        .expect(0);
    cluster.kubectl("wait", "--for=condition=Established", "crd/files.local.loam.dev").expect(0);
    new Race()
        .add("a bare client", () -> counted("bare client", this::bare))
        .add("the controller, with its start", () -> counted("controller", this::controller))
        .run(count + " objects to Ready", 0, 1);
  }

  /** Also prints how many requests the API server counted. */
  private Race.Lap counted(String who, Function<String, Race.Lap> rival) {
    String namespace = cluster.newNamespace();
    inParallel(
        i ->
            send(
                "POST",
                FILES.formatted(namespace),
                "{\"apiVersion\": \"local.loam.dev/v1alpha1\", \"kind\": \"File\", \"metadata\": {\"name\": \"f%d\"}, \"spec\": {\"forProvider\": {\"filename\": \"%s/%1$d.txt\", \"content\": \"text %1$d\"}}}"
                    .formatted(i, namespace)));
    Map<String, Double> before = requests();
    Race.Lap lap = rival.apply(namespace);
    Map<String, String> each = new TreeMap<>();
    requests()
        .forEach(
            (kind, total) ->
                Optional.of((total - before.getOrDefault(kind, 0.0)) / count)
                    .filter(share -> share >= 0.1)
                    .ifPresent(share -> each.put(kind, String.format(Locale.ROOT, "%.1f", share))));
    System.out.println("Requests for each object by the " + who + ": " + each);
    return lap;
  }

  private Map<String, Double> requests() {
    return Pattern.compile(
            "(?m)^apiserver_request_total\\{.*,resource=\"(\\w+)\".*subresource=\"(\\w*)\",verb=\"(\\w+)\".*}"
                + " (\\S+)$")
        .matcher(cluster.kubectl("get", "--raw=/metrics").expect(0).out())
        .results()
        .collect(
            Collectors.toMap(
                line -> (line.group(3) + " " + line.group(1) + " " + line.group(2)).strip(),
                line -> Double.parseDouble(line.group(4)),
                Double::sum));
  }

  private Race.Lap controller(String namespace) {
    int port = Io.freePort();
    long start = System.nanoTime();
    try (Run run =
        new Run(
                Built.SCRATCH,
                environment,
                Built.LOAM,
                cluster.controllerFor(namespace),
                "--providers",
                Built.LOCAL_JARS,
                "--kinds=File",
                "--listen",
                port)
            .awaitOutput("Leading")) {
      Awaitility.await()
          .forever()
          .pollInterval(Duration.ofMillis(500))
          .until(
              () ->
                  Io.fetch(port, "/metrics")
                      .contains("loam_resources{phase=\"ok\"} " + (double) count));
      Race.Lap lap = new Race.Lap((System.nanoTime() - start) / 1e9, run.vital("VmHWM") >> 10);
      System.out.println(
          "The controller's own processor time: "
              + run.handle().info().totalCpuDuration().orElseThrow().toSeconds()
              + " s");
      run.signal("TERM");
      run.expect(0);
      return lap;
    }
  }

  /**
   * Makes the writes of a controller whose create takes over a second, of about their size, with no
   * read and no watch.
   */
  private Race.Lap bare(String namespace) {
    return Race.Lap.of(
        () ->
            inParallel(
                i -> {
                  String file = FILES.formatted(namespace) + "/f" + i;
                  String secrets = "/api/v1/namespaces/" + namespace + "/secrets";
                  IntFunction<String> secret =
                      bytes ->
                          "{\"metadata\": {\"name\": \"s%d\"}, \"data\": {\"record\": \"%s\"}}"
                              .formatted(i, "A".repeat(bytes));
                  String status = "[{\"op\": \"add\", \"path\": \"/status\", \"value\": {%s}}]";
                  String conditions =
                      "\"conditions\": [{\"type\": \"Ready\", \"status\": \"%s\", \"reason\":"
                          + " \"Available\"}, {\"type\": \"Synced\", \"status\": \"True\","
                          + " \"reason\": \"ReconcileSuccess\"}]";
                  send("PATCH", file, "{\"metadata\": {\"finalizers\": [\"loam.dev/managed\"]}}");
                  send("PATCH", file + "/status", status.formatted(conditions.formatted("False")));
                  send("POST", secrets, secret.apply(600));

                  send("PUT", secrets + "/s" + i, secret.apply(1140));
                  send(
                      "POST",
                      "/api/v1/namespaces/" + namespace + "/events",
                      "{\"metadata\": {\"name\": \"e%d\"}, \"involvedObject\": {\"namespace\": \"%s\", \"name\": \"f%1$d\"}, \"reason\": \"Created\"}"
                          .formatted(i, namespace));
                  send(
                      "PATCH",
                      file,
                      "{\"metadata\": {\"annotations\": {\"loam.dev/has-state\": \"yes\"}}}");
                  send(
                      "PATCH",
                      file + "/status",
                      status.formatted(
                          "\"atProvider\": {\"contentSha512\": \""
                              + "a".repeat(500)
                              + "\"}, "
                              + conditions.formatted("True")));
                }));
  }

  private void send(String method, String path, String body) {
    var http = cluster.client().getHttpClient();
    var answer =
        http.sendAsync(
                http.newHttpRequestBuilder()
                    .uri(cluster.client().getMasterUrl() + path.substring(1))
                    .method(
                        method,
                        body.startsWith("[")
                            ? "application/json-patch+json"
                            : method.equals("PATCH")
                                ? "application/merge-patch+json"
                                : "application/json",
                        body)
                    .build(),
                String.class)
            .join();
    if (!answer.isSuccessful()) {
      throw new IllegalStateException(method + " " + path + ": " + answer.body());
    }
  }

  /** As many at once as the controller runs under one provider config. */
  private void inParallel(IntConsumer work) {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    IntStream.range(0, count)
        .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), threads))
        .toList()
        .forEach(CompletableFuture::join);
    threads.shutdown();
  }
}
