package dev.loam.it.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What real plugins need of a host that runs them, beyond their plans. */
class PluginBehaviourIT extends AgentFixture {
  private Path where;

  @BeforeEach
  void useTheMirror() {
    providers = List.of();
    where = Built.goMirror();
  }

  @Override
  protected InJvm agent(String command, Object... more) {
    return super.agent(command, "--providers", where, List.of(more));
  }

  /** The Kubernetes client prints each warning of its server to standard error. */
  @Test
  void aPluginThatPrintsMuchIsNotBlocked() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          IntStream.range(0, 100)
              .forEach(
                  i ->
                      exchange
                          .getResponseHeaders()
                          .add("Warning", "299 - \"" + i + "x".repeat(2000) + "\""));
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(
                  "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"data\": {\"a\": \"b\"}}"
                      .getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      write(
          """
          provider: {kubernetes: {host: 'http://127.0.0.1:%d'}}
          data: {kubernetes_config_map_v1: {c: {metadata: {name: c}, lifecycle: {timeout: 30s}}}}
          resource: {}
          output: {a: {value: '${{ data.kubernetes_config_map_v1.c.data.a }}'}}
          """
              .formatted(server.getAddress().getPort()));
      apply();
      assertThat(onState("output", "a").expect(0)).isEqualTo("b\n");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aRequiredSettingMayComeFromTheEnvironmentAndAHungConfigureEnds() throws IOException {
    where = Built.legacyMirror();
    write("resource: {vault_policy: {p: {name: p, policy: '', lifecycle: {timeout: 3s}}}}");
    assertThat(agent("plan").expect(1)).contains("address: is required");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      environment.putAll(
          Map.of(
              "VAULT_ADDR", "http://127.0.0.1:" + silent.getLocalPort(), "VAULT_TOKEN", "token"));
      assertThat(agent("plan").expect(1)).contains("gave no answer", "DEADLINE_EXCEEDED");
    }
  }

  @Test
  void oneTimeoutLeavesTheOtherChangesRunning() {
    write(
        "resource: {time_sleep: {slow: {create_duration: 10m, lifecycle: {timeout: 3s}}, fine:"
            + " {create_duration: 8s}}}");
    assertThat(agent("apply").expect(1))
        .contains("time_sleep.slow: failed", "time_sleep.fine: created");
  }

  @Test
  void aLockFileChoosesTheVersionAndChecksItsHash() throws IOException {
    Path work = directory.resolve("work");
    Path mirror = directory.resolve("mirror");
    Io.copy(
        Built.legacyMirror().resolve("registry.terraform.io/hashicorp/tls"),
        mirror.resolve("registry.terraform.io/hashicorp/tls"));
    Terraform.installed("terraform", work, "hashicorp/tls", mirror);
    where = work.resolve(".terraform/providers");
    Path newer = Built.goProvider("tls").getParent().getParent();
    Files.createSymbolicLink(
        where.resolve("registry.terraform.io/hashicorp/tls").resolve(newer.getFileName()), newer);

    // Only the newer version has this algorithm.
    write("resource: {tls_private_key: {k: {algorithm: ED25519}}}");
    assertThat(agent("apply").expect(1)).contains("invalid key_algorithm");

    Io.write(
        mirror
            .resolve("registry.terraform.io/hashicorp/tls/3.1.0")
            .resolve(Built.goProvider("tls").getParent().getFileName())
            .resolve("extra"),
        "x");
    assertThat(agent("plan").expect(1)).contains("matches none of the checksums");
    Path lock = work.resolve(".terraform.lock.hcl");
    Io.write(lock, Io.read(lock).replace("3.1.0", "3.0.0").replace("\n", "\r\n"));
    assertThat(agent("plan").expect(1)).contains("selects version 3.0.0, which is not installed");
  }

  @Test
  void aPackageIsAskedForItsSchemaOnceAndCheckedAgainWhenItChanges() {
    Path launches = directory.resolve("launches");
    Path real = Built.goProvider("null");
    Path mirror = directory.resolve("mirror");
    Path script =
        Io.write(
            mirror.resolve(Built.goMirror().relativize(real)),
            "#!/bin/sh\necho >>'%s'\nexec '%s'\n".formatted(launches, real));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    Terraform.installed("terraform", directory.resolve("work"), "hashicorp/null", mirror);
    write("resource: {null_resource: {it: {}}}");
    Supplier<Run> validate =
        () ->
            new Run(
                directory.resolve("work"),
                Map.of(),
                Built.LOAM,
                "agent",
                "validate",
                config,
                "--providers=.terraform/providers");

    validate.get().expect(0);
    assertThat(Io.read(launches)).hasSize(2);
    validate.get().expect(0);
    assertThat(Io.read(launches)).hasSize(3);

    Io.write(script, Io.read(script).replace("echo >>", "echo>> "));
    assertThat(validate.get().expect(1).all()).contains("matches none of the checksums");
    assertThat(Io.read(launches)).hasSize(3);
  }

  @Test
  void aTerraformDataIsTakenOverAndKeepsASecretInputSecret() {
    Terraform.withGoProviders(
            directory.resolve("work"),
            "resource \"terraform_data\" \"d\" {\n"
                + " input = { a = [1] }\n"
                + " triggers_replace = [\"x\"]\n"
                + "}")
        .apply()
        .expect(0);
    write("resource: {terraform_data: {d: {input: {a: [1]}, triggers_replace: [x]}}}");
    agent("import", "--tfstate", directory.resolve("work/terraform.tfstate")).expect(0);
    agent("plan").expect(0);

    write(
        "variable: {v: {sensitive: true}}\n"
            + "resource: {terraform_data: {d: {input: '${{ var.v }}'}}}\n"
            + "output: {o: {value: '${{ terraform_data.d.output }}'}}");
    agent("apply", "--var=v=MARKER-one").expect(0);
    assertThat(agent("plan", "--var=v=MARKER-two").expect(2) + onState("output").expect(0))
        .doesNotContain("MARKER");
  }

  private void role(int port, String password, String more) {
    write(
        """
        provider: {postgresql: {host: 127.0.0.1, port: %d, username: admin, password: %s, sslmode: disable}}
        resource: {postgresql_role: {r: {name: app, login: true, %s}}}
        """
            .formatted(port, password, more));
  }

  @Test
  void aWriteOnlyPasswordIsSentUnlessItsVersionIsFixedAndThenThatIsSaid() throws Exception {
    try (Postgres server = new Postgres()) {
      for (String password : List.of("first-secret", "second-secret")) {
        role(server.port, Postgres.PASSWORD, "password_wo: " + password);
        apply();
        server.logIn("app", password).close();
      }
      role(server.port, Postgres.PASSWORD, "password_wo: third-secret, password_wo_version: '1'");
      apply();
      role(server.port, Postgres.PASSWORD, "password_wo: fourth-secret, password_wo_version: '1'");
      for (int i = 0; i < 2; i++) {
        assertThat(agent("apply").expect(1))
            .contains("password_wo has changed", "Change password_wo_version")
            .doesNotContain("-secret");
      }
      role(server.port, Postgres.PASSWORD, "password_wo: fourth-secret, password_wo_version: '2'");
      apply();
      server.logIn("app", "fourth-secret").close();
    }
  }

  @Test
  void aRotatedCredentialHoldsNothingAndAnotherServerHoldsEvenOneObject() throws Exception {
    try (Postgres server = new Postgres();
        Postgres other = new Postgres()) {
      role(server.port, Postgres.PASSWORD, "connection_limit: 1");
      apply();
      server.sql("ALTER ROLE admin PASSWORD 'rotated'");
      role(server.port, "rotated", "connection_limit: 2");
      assertThat(apply()).contains("1 update");

      role(other.port, Postgres.PASSWORD, "connection_limit: 3");
      assertThat(agent("apply").expect(1)).contains("may be the wrong system");
      assertThat(other.sql("SELECT rolname FROM pg_roles WHERE rolname = 'app'")).isEmpty();
    }
  }

  @Test
  void afterAChangeOfSettingsANamesakeIsNotTakenForTheObject() {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    String config =
        "provider: {kubernetes: {config_path: '%s'}}\n"
            + "resource: {kubernetes_config_map_v1: {c: {metadata: {name: c, namespace: %s}}}}";
    write(config.formatted(cluster.admin(), namespace));
    apply();
    cluster.kubectl("delete", "configmap", "c", "-n", namespace).expect(0);
    cluster.kubectl("create", "configmap", "c", "-n", namespace).expect(0);
    write(
        config.formatted(
            Io.write(directory.resolve("other"), Io.read(cluster.admin())), namespace));
    assertThat(agent("apply").expect(1)).contains("may be the wrong system");
    assertThat(agent("destroy").expect(1)).contains("may be the wrong system");
    cluster.kubectl("get", "configmap", "c", "-n", namespace).expect(0);
  }
}
