package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.JsonObject;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Run;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Connection;
import dev.loam.testing.Programs;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks an API server, which takes tokens and certificates, who it thinks the client is. */
class KubeconfigIT {
  private static final String VERSION = "client.authentication.k8s.io/v1";
  private static final String EXEC =
      "exec: {apiVersion: "
          + VERSION
          + ", command: ./plugin, interactiveMode: Never,"
          + " provideClusterInfo: true, args: ['$HOME; x'], env: [{name: A, value: b}]}";
  private static final List<Run> SERVERS = new ArrayList<>();
  private static final int PORT = Io.freePort();

  @TempDir static Path home;
  @TempDir Path directory;

  private volatile Instant now = Instant.now();

  @BeforeAll
  static void start() {
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=authority -keyout ca.key -out ca.crt");
    Io.write(
        home.resolve("tokens.csv"),
        "dev-secret,dev,1,system:masters\nprod-secret,prod,2\nnext-secret,next,3,system:masters\n");
    String etcd = "http://127.0.0.1:" + Io.freePort();
    String peer = "http://127.0.0.1:" + Io.freePort();
    SERVERS.add(
        run(
            "etcd",
            "--data-dir=etcd",
            "--listen-client-urls=" + etcd,
            "--advertise-client-urls=" + etcd,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer));
    SERVERS.add(
        run(
            "kube-apiserver",
            "--etcd-servers=" + etcd,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + PORT,
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--client-ca-file=ca.crt",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=ca.key",
            "--service-account-signing-key-file=ca.key",
            "--service-cluster-ip-range=127.0.1.0/24"));
    Path admin = Io.write(home.resolve("admin"), text("token: dev-secret"));
    Waits.until(() -> kubectl(admin, "get", "--raw=/readyz").expect(0));
  }

  @AfterAll
  static void stop() {
    SERVERS.forEach(Run::close);
  }

  private static Run run(String program, Object... arguments) {
    return new Run(home, Map.of(), Programs.require(program), List.of(arguments));
  }

  private static void openssl(String arguments) {
    run("openssl", List.of(arguments.split(" "))).expect(0);
  }

  private static Run kubectl(Path kubeconfig, String... arguments) {
    return run("kubectl", "--kubeconfig=" + kubeconfig, "--cache-dir=cache", List.of(arguments));
  }

  private static String text(String user) {
    return """
    apiVersion: v1
    kind: Config
    clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
    users: [{name: dev, user: {%s}}, {name: prod, user: {token: prod-secret}}]
    contexts:
    - {name: dev, context: {cluster: test, user: dev}}
    - {name: prod, context: {cluster: test, user: prod}}
    current-context: dev
    """
        .formatted(PORT, home.resolve("certs/apiserver.crt"), user);
  }

  private Path kubeconfig(String user) {
    return Io.write(directory.resolve("config"), text(user));
  }

  private KubernetesClient connect(Path kubeconfig) {
    return Connection.open(Optional.of(kubeconfig), Map.of(), () -> now);
  }

  private static String who(KubernetesClient client) {
    String review =
        client.raw(
            "/apis/authentication.k8s.io/v1/selfsubjectreviews",
            "POST",
            "{\"apiVersion\": \"authentication.k8s.io/v1\", \"kind\": \"SelfSubjectReview\"}");
    return client
        .getKubernetesSerialization()
        .unmarshal(review, GenericKubernetesResource.class)
        .get("status", "userInfo", "username");
  }

  private void plugin(String script) {
    assertThat(
            Io.write(directory.resolve("plugin"), "#!/bin/sh\ncd '" + directory + "'\n" + script)
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  /** Has the plugin warn, and return a credential that lasts an hour. */
  private void pluginReturns(Map<String, String> credential) {
    Map<String, String> status = new HashMap<>(credential);
    status.put("expirationTimestamp", now.plus(Duration.ofHours(1)).toString());
    Io.write(
        directory.resolve("answer"),
        new JsonObject()
            .put("apiVersion", VERSION)
            .put("kind", "ExecCredential")
            .put("status", status)
            .toString());
    plugin("echo 'a warning: {' >&2; echo \"$1 $A $KUBERNETES_EXEC_INFO\" >> runs; cat answer");
  }

  private void pass(int minutes) {
    now = now.plus(Duration.ofMinutes(minutes));
  }

  @Test
  void theContextIsPinnedAndItsTokenIsReadAgain() {
    Path file = kubeconfig("token: dev-secret");
    try (KubernetesClient client = connect(file)) {
      kubectl(file, "config", "use-context", "prod").expect(0);
      pass(2);
      assertThat(who(client)).isEqualTo("dev");
      kubectl(file, "config", "set-credentials", "dev", "--token=next-secret").expect(0);
      pass(2);
      assertThat(who(client)).isEqualTo("next");
      kubectl(file, "config", "delete-context", "dev").expect(0);
      pass(2);
      assertThat(who(client)).isEqualTo("next");
    }
  }

  @Test
  void aTokenForAnotherServerOrNoTokenReplacesNothing() {
    Path file = kubeconfig("token: dev-secret");
    try (KubernetesClient client = connect(file)) {
      for (String next :
          List.of(text("token: prod-secret").replace("127.0.0.1", "localhost"), text(""), "{")) {
        Io.write(file, next);
        pass(2);
        assertThat(who(client)).isEqualTo("dev");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "next|" + EXEC,
        "dev|token: dev-secret, " + EXEC,
        "prod|token: dev-secret, tokenFile: token",
        "ann|token: dev-secret, as: ann, as-uid: '7', as-groups: [staff], as-user-extra: {a: [b]}",
        "ann|token: dev-secret, as: ann"
      })
  void theUserIsTheOneThatKubectlWouldBe(String expected, String user) {
    Io.write(directory.resolve("token"), "prod-secret\n");
    pluginReturns(Map.of("token", "next-secret"));
    Path file = kubeconfig(user);
    try (KubernetesClient client = connect(file)) {
      assertThat(who(client))
          .isEqualTo(expected)
          .isEqualTo(
              kubectl(file, "auth", "whoami", "-o=jsonpath={.status.userInfo.username}")
                  .expect(0)
                  .out());
    }
  }

  @Test
  void theFirstFileChoosesTheContextAndAnUnknownOneIsAnError() {
    Path first =
        Io.write(directory.resolve("first"), "kind: Config\napiVersion: v1\ncurrent-context: prod");
    Map<String, String> environment =
        Map.of(
            "KUBECONFIG",
            String.join(
                File.pathSeparator,
                directory.resolve("missing").toString(),
                first.toString(),
                kubeconfig("token: dev-secret").toString()));
    try (KubernetesClient client = Connection.open(Optional.empty(), environment, () -> now)) {
      assertThat(who(client)).isEqualTo("prod");
    }
    Io.write(first, Io.read(first).replace("prod", "typo"));
    assertThatThrownBy(() -> Connection.open(Optional.empty(), environment, () -> now))
        .hasMessageContaining("no context named typo");
  }

  @Test
  void aPluginsCredentialServesUntilItExpiresAndThenNothingIsSent() {
    pluginReturns(Map.of("token", "dev-secret"));
    try (KubernetesClient client = connect(kubeconfig(EXEC))) {
      plugin("exit 3");
      pass(59);
      assertThat(who(client)).isEqualTo("dev");
      assertThat(Io.read(directory.resolve("runs")).lines())
          .singleElement()
          .asString()
          .startsWith("$HOME; x b ")
          .contains("\"interactive\":false", "127.0.0.1:" + PORT, "certificate-authority-data");

      pass(2);
      assertThatThrownBy(() -> client.namespaces().list())
          .isInstanceOfSatisfying(
              KubernetesClientException.class,
              e -> assertThat(Cluster.describe(e)).contains("./plugin failed", "status 3"));

      pluginReturns(Map.of("token", "next-secret"));
      pass(1);
      assertThat(who(client)).isEqualTo("next");
    }
  }

  @Test
  void aPodsTokenIsReadAgainAndKeptWhileItIsMissing() throws IOException {
    Path token = Io.write(directory.resolve("token"), "dev-secret");
    Map<String, String> pod =
        Map.of(
            "kubeconfig", directory.resolve("none").toString(),
            "KUBERNETES_SERVICE_HOST", "127.0.0.1",
            "KUBERNETES_SERVICE_PORT", String.valueOf(PORT),
            "kubernetes.certs.ca.file", home.resolve("certs/apiserver.crt").toString(),
            "kubernetes.auth.serviceAccount.token", token.toString());
    pod.forEach(System::setProperty);
    try (KubernetesClient client = Connection.open(Optional.empty(), pod, () -> now)) {
      Files.delete(token);
      pass(2);
      assertThat(who(client)).isEqualTo("dev");
      Io.write(token, "next-secret");
      pass(2);
      assertThat(who(client)).isEqualTo("next");
    } finally {
      pod.keySet().forEach(System::clearProperty);
    }
  }

  @Test
  void anOidcTokenIsNeverTakenFromAnotherContext() {
    Path file = kubeconfig("auth-provider: {name: oidc, config: {id-token: dev-secret}}");
    try (KubernetesClient client = connect(file)) {
      assertThat(who(client)).isEqualTo("dev");
      kubectl(file, "config", "use-context", "prod").expect(0);
      kubectl(file, "config", "delete-context", "dev").expect(0);
      assertThat(client.getConfiguration().refresh().getAutoOAuthToken()).isEqualTo("dev-secret");
    }
  }

  @Test
  void aCertificateInTheFileComesBeforeAPlugin() {
    openssl(
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=own -CA ca.crt -CAkey ca.key -keyout own.key"
            + " -out own.crt");
    plugin("exit 1");
    try (KubernetesClient client =
        connect(
            kubeconfig(
                "client-certificate: %1$s/own.crt, client-key: %1$s/own.key, ".formatted(home)
                    + EXEC))) {
      assertThat(who(client)).isEqualTo("own");
    }
  }

  @Test
  void aRefusedCredentialIsRenewedBeforeItExpires() {
    pluginReturns(Map.of("token", "revoked"));
    try (KubernetesClient client = connect(kubeconfig(EXEC))) {
      pluginReturns(Map.of("token", "next-secret"));
      assertThat(who(client)).isEqualTo("next");
    }
  }

  @Test
  void aPluginsCertificateIsRenewedForRequestsAndWatches() {
    openssl("genrsa -traditional -out rsa.key 2048");
    openssl("ecparam -genkey -name prime256v1 -noout -out ec.key");
    openssl("pkey -in ec.key -out ec8.key");
    openssl("pkey -in rsa.key -out rsa8.key");
    pluginReturns(Map.of("token", "dev-secret"));
    try (KubernetesClient client = connect(kubeconfig(EXEC))) {
      for (String name : List.of("rsa", "ec", "rsa8", "ec8")) {
        openssl(
            "req -x509 -key %1$s.key -subj /CN=%1$s/O=system:masters -CA ca.crt -CAkey ca.key -out %1$s.crt"
                .formatted(name));
        pass(61);
        pluginReturns(
            Map.of(
                "clientCertificateData", Io.read(home.resolve(name + ".crt")),
                "clientKeyData", Io.read(home.resolve(name + ".key"))));
        assertThat(who(client)).isEqualTo(name);
      }
      try (var informer = client.namespaces().inform()) {
        assertThat(informer.isWatching()).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo MARKER; exit 1",
        "echo '{\"status\": MARKER'",
        "echo '{\"apiVersion\": \"other\", \"kind\": \"ExecCredential\", \"status\": {\"token\":"
            + " \"MARKER\"}}'",
        "echo '{\"apiVersion\": \""
            + VERSION
            + "\", \"kind\": \"ExecCredential\", \"status\": {\"clientKeyData\": \"MARKER\"}}'",
        "true"
      })
  void aPluginThatGivesNoCredentialStopsTheStartWithoutBeingQuoted(String script) {
    plugin(script);
    assertThatThrownBy(() -> connect(kubeconfig(EXEC)))
        .hasMessageContaining("./plugin failed")
        .hasMessageNotContaining("MARKER")
        .hasNoCause();
  }
}
