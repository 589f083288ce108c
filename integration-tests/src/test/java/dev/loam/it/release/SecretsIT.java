package dev.loam.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plants a marker in every sensitive place, and searches all that each packaged host shows, at its
 * most talkative.
 */
class SecretsIT {
  private static final String TOKEN = "MARKER token/+";
  private static final Path MIRROR = Built.mirrorOf("gossip", "dev.loam.it.gossip.GossipProvider");
  private static final Path JARS = Built.launcher(MIRROR).resolveSibling("lib/provider");

  private final List<String> shown = new ArrayList<>();
  @TempDir Path directory;

  private Run loam(Object... arguments) {
    return new Run(
        directory,
        Map.of("LOAM_LOG", "trace", "GOSSIP_TOKEN", TOKEN, "LOAM_VAR_word", "MARKER-variable"),
        Built.LOAM,
        List.of(arguments));
  }

  private void see(Run run, int status) {
    shown.add(run.expect(status).all());
  }

  private void expectNoMarker() {
    String all = String.join("\n", shown);
    assertThat(all).contains("gossip: ", "cross gossip", "(sensitive)");
    assertThat(all.lines())
        .noneMatch(
            line ->
                line.contains("MARKER")
                    || line.contains(Base64.getEncoder().encodeToString(TOKEN.getBytes(UTF_8))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  void underTerraform(String program) {
    // Terraform quotes the source line of an error, so no marker may be written out in the source.
    String config =
        """
        variable "m" {
          sensitive = true
        }
        provider "gossip" { endpoint = "${var.m}-endpoint" }
        data "gossip_answer" "a" { about = upper("marker-question") }
        resource "gossip_item" "a" {
          mood           = "%s"
          note           = "open"
          plain          = data.gossip_answer.a.reply
          map            = { key = upper("marker-map") }
          logins         = [{ user = "u", password = upper("marker-%1$s") }]
          once           = upper("marker-once")
          data           = { open = 1 }
          sensitive_data = jsonencode({ deep = { key = upper("marker-document") } })
        }
        """;
    Terraform terraform =
        Terraform.installed(program, directory, "example.com/loam/gossip", MIRROR)
            .with("TF_LOG", "trace")
            .with("TF_VAR_m", "MARKER")
            .with("GOSSIP_TOKEN", TOKEN);
    see(terraform.configure(config.formatted("restless")).apply(), 0);
    see(terraform.configure(config.formatted("calm")).run("plan", "-out=saved"), 0);
    Io.write(
        directory.resolve("plan.json"), terraform.run("show", "-json", "saved").expect(0).out());
    see(loam("export", "plan.json", "--providers", JARS), 0);
    see(terraform.run("apply", "-json", "saved"), 1);
    assertThat(Io.read(directory.resolve("terraform.tfstate")))
        .contains("MARKER-made")
        .doesNotContain("MARKER-ONCE");
    see(terraform.run("destroy", "-auto-approve"), 0);
    expectNoMarker();
  }

  @Test
  void underTheAgent() {
    String config =
        """
        variable: {word: {sensitive: true}}
        provider: {gossip: {endpoint: MARKER-%s}}
        data: {gossip_answer: {a: {about: MARKER-question}}}
        resource:
          gossip_item:
            a:
              mood: %s
              note: "${{ var.word }} and ${{ data.gossip_answer.a.reply }}"
              plain: MARKER-plain
              map: {key: MARKER-map}
              logins: [{user: u, password: MARKER-%2$s}]
              once: MARKER-once
              data: {open: 1}
              sensitive_data: {deep: {key: MARKER-document}}
        output: {made: {value: "${{ gossip_item.a.made }}"}, note: {value: "${{ gossip_item.a.note }}"}}
        """;
    Path file = Io.write(directory.resolve("agent.yaml"), config.formatted("here", "restless"));
    List<Object> both = List.of(file, "--providers", JARS, "--state=state.db");
    see(loam("agent", "plan", both), 2);
    see(loam("agent", "apply", both, "--json"), 0);
    Io.write(file, config.formatted("here", "calm"));
    see(loam("agent", "plan", both), 2);
    see(loam("export", file, "--providers", JARS), 0);
    int port = Io.freePort();
    try (Run run = loam("agent", "run", both, "--listen", port).awaitOutput("cross gossip")) {
      Io.write(file, config.formatted("elsewhere", "calm"));
      run.awaitOutput("points at another system");
      Io.write(file, config.formatted("here", "calm").replace("MARKER-plain", "[MARKER-plain"));
      run.awaitOutput("not valid YAML");
      shown.add(Io.fetch(port, "/metrics"));
      for (String command : List.of("status", "audit", "output")) {
        see(loam("agent", command, "--state=state.db"), 0);
      }
      run.signal("TERM");
      see(run, 0);
    }
    assertThat(Io.read(directory.resolve("state.db")))
        .contains("MARKER-made")
        .doesNotContain("MARKER-once", TOKEN, "MARKER-here");
    expectNoMarker();
  }

  @Test
  void underKubernetes() {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    String objects =
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: s}
        stringData: {endpoint: MARKER-endpoint, token: "%s", plain: MARKER-plain, login: MARKER-%s, once: MARKER-once, data: '{"deep": {"key": "MARKER-document"}}', map: '{"key": "MARKER-map"}'}
        ---
        apiVersion: gossip.loam.dev/v1alpha1
        kind: ProviderConfig
        metadata: {name: main}
        spec: {settings: {endpointSecretRef: {name: s, key: endpoint}, tokenSecretRef: {name: s, key: token}}}
        ---
        apiVersion: gossip.loam.dev/v1alpha1
        kind: Item
        metadata: {name: a}
        spec:
          providerConfigRef: {kind: ProviderConfig, name: main}
          writeConnectionSecretToRef: {name: connection}
          approvalPolicy: %s
          forProvider:
            {mood: %2$s, note: open, data: {open: 1}, plainSecretRef: {name: s, key: plain}, mapSecretRef: {name: s, key: map}, onceSecretRef: {name: s, key: once},
             logins: [{user: u, passwordSecretRef: {name: s, key: login}}], sensitiveDataSecretRef: {name: s, key: data}}
        """;
    int port = Io.freePort();
    try (Run controller =
        loam(cluster.controllerFor(namespace), "--providers", JARS, "--listen", port)
            .awaitOutput("Leading")) {
      for (List<String> step :
          List.of(
              List.of("calm", "Automatic", "ReconcileSuccess"),
              List.of("other", "Manual", "pendingChange"),
              List.of("other", "Automatic", "cross gossip"))) {
        cluster
            .apply(objects.formatted(TOKEN, step.get(0), step.get(1)), "-n", namespace)
            .expect(0);
        Waits.until(
            () -> {
              see(cluster.kubectl("get", "items.gossip.loam.dev", "-n", namespace, "-o=json"), 0);
              assertThat(shown.get(shown.size() - 1)).contains(step.get(2));
            });
      }
      see(
          loam(
              "export",
              Io.write(
                  directory.resolve("objects.yaml"), objects.formatted(TOKEN, "calm", "Manual")),
              "--providers",
              JARS),
          0);
      see(
          cluster.kubectl("get", "secrets", "-n", namespace, "-o=jsonpath={.items[*].metadata}"),
          0);
      assertThat(
              cluster
                  .client()
                  .secrets()
                  .inNamespace(namespace)
                  .withName("connection")
                  .get()
                  .getData())
          .containsOnlyKeys("made");
      cluster
          .kubectl(
              "delete",
              "items.gossip.loam.dev/a",
              "providerconfigs.gossip.loam.dev/main",
              "-n",
              namespace,
              "--timeout=90s")
          .expect(0);
      see(cluster.kubectl("get", "events", "-n", namespace, "-o=json"), 0);
      shown.add(Io.fetch(port, "/metrics"));
      controller.signal("TERM");
      see(controller, 0);
    }
    expectNoMarker();
  }
}
