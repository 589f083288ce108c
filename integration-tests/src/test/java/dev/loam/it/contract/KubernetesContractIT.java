package dev.loam.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class KubernetesContractIT extends HostContract {
  private final Kubernetes cluster = Kubernetes.shared();
  private final String namespace = cluster.newNamespace();
  private final int port = Io.freePort();
  private Run controller;

  @BeforeEach
  void start() {
    cluster
        .apply(
            new Run(directory, Map.of(), Built.LOAM, "k8s", "crds", "--providers", Built.LOCAL_JARS)
                .expect(0)
                .out())
        .expect(0);
    controller =
        new Run(
                directory,
                Map.of("KUBECONFIG", cluster.admin().toString()),
                Built.LOAM,
                "k8s",
                "run",
                "--providers",
                Built.LOCAL_JARS,
                "--watch-namespaces=" + namespace,
                "--poll=200ms",
                "--listen",
                port)
            .awaitOutput("Leading");
  }

  @AfterEach
  void stop() {
    controller.signal("TERM");
    controller.expect(0);
  }

  @Override
  String converge(Path file, String content) {
    cluster
        .apply(
            """
            apiVersion: local.loam.dev/v1alpha1
            kind: File
            metadata: {name: it}
            spec:
              replacementPolicy: DeleteFirst
              forProvider: {filename: "%s", content: %s}
            """
                .formatted(file, content),
            "-n",
            namespace)
        .expect(0);
    Waits.until(
        () -> {
          assertThat(file).as(controller::all).hasContent(content);
          assertThat(
                  field(
                      "{.status.atProvider.content} {.status.conditions[*].status}"
                          + " {.metadata.finalizers[0]}"))
              .isEqualTo(content + " True True loam.dev/managed");
        });
    return field("{.status.atProvider.id}");
  }

  private String field(String path) {
    return cluster
        .kubectl("get", "files.local.loam.dev", "it", "-n", namespace, "-o=jsonpath=" + path)
        .expect(0)
        .out();
  }

  @Override
  void expectNothingToDo() {
    String version = field("{.metadata.resourceVersion}");
    double before = passes();
    Waits.until(() -> assertThat(passes()).isGreaterThan(before + 2));
    assertThat(field("{.metadata.resourceVersion}")).isEqualTo(version);
  }

  private double passes() {
    return Io.fetch(port, "/metrics")
        .lines()
        .filter(line -> line.startsWith("loam_pass_seconds_count"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  @Override
  void destroy() {
    cluster
        .kubectl("delete", "files.local.loam.dev", "it", "-n", namespace, "--timeout=90s")
        .expect(0);
  }
}
