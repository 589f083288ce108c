package dev.loam.it.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.schema.Value;
import dev.loam.testing.Programs;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real etcd, API server and controller manager on loopback, started once for all tests. */
public final class Kubernetes {
  private static Kubernetes shared;

  private final Path home = Io.directory(Built.SCRATCH.resolve("cluster-" + UUID.randomUUID()));
  private final int etcdPort = Io.freePort();
  private final int port = Io.freePort();
  private final List<Run> servers = new CopyOnWriteArrayList<>();
  private final Path kubectl = Programs.require("kubectl");
  private final Path admin;
  private final KubernetesClient client;
  private Run apiServer;

  private Kubernetes() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> servers.forEach(Run::close)));
    String etcd = "http://127.0.0.1:" + etcdPort;
    String peer = "http://127.0.0.1:" + Io.freePort();
    start(
        "etcd",
        "--data-dir=etcd",
        "--listen-client-urls=" + etcd,
        "--advertise-client-urls=" + etcd,
        "--listen-peer-urls=" + peer,
        "--initial-advertise-peer-urls=" + peer,
        "--initial-cluster=default=" + peer);
    KeyPair keys = Io.io(() -> KeyPairGenerator.getInstance("RSA").generateKeyPair());
    Io.write(home.resolve("accounts.key"), pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    Io.write(home.resolve("accounts.pub"), pem("PUBLIC KEY", keys.getPublic().getEncoded()));
    String token = UUID.randomUUID().toString();
    Io.write(home.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
    admin = kubeconfig(token);
    startApiServer();
    start(
        "kube-controller-manager",
        "--kubeconfig=" + admin,
        "--controllers=namespace,garbagecollector",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=200",
        "--kube-api-burst=400");
    client =
        new KubernetesClientBuilder().withConfig(Config.fromKubeconfig(admin.toFile())).build();
  }

  public static synchronized Kubernetes shared() {
    if (shared == null) {
      shared = new Kubernetes();
    }
    return shared;
  }

  public void startApiServer() {
    apiServer =
        start(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:" + etcdPort,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=accounts.pub",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=127.0.1.0/24",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement");
    Waits.until(
        () -> assertThat(kubectl("get", "--raw=/readyz").status()).as(apiServer::all).isZero());
  }

  public void killApiServer() {
    apiServer.close();
  }

  /** Drops etcd's history, so that a watch cannot resume where it was. */
  public void compactHistory() {
    List<Object> etcdctl =
        List.of(Programs.require("etcdctl"), "--endpoints=127.0.0.1:" + etcdPort);
    Value written =
        Json.parse(
            new Run(home, Map.of(), etcdctl, "put", "/compaction", "now", "-w", "json")
                .expect(0)
                .out());
    new Run(home, Map.of(), etcdctl, "compact", written.get("header").get("revision")).expect(0);
  }

  private Run start(String program, String... arguments) {
    Run server = new Run(home, Map.of(), Programs.require(program), List.of(arguments));
    servers.add(server);
    return server;
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(bytes)
        + "\n-----END "
        + kind
        + "-----\n";
  }

  private Path kubeconfig(String token) {
    return Io.write(
        home.resolve("kubeconfig-" + UUID.randomUUID()),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: test}}]
        current-context: test
        """
            .formatted(port, home.resolve("certs/apiserver.crt"), token));
  }

  public Path admin() {
    return admin;
  }

  public KubernetesClient client() {
    return client;
  }

  public Run kubectl(Object... arguments) {
    return new Run(
        home, Map.of(), kubectl, "--kubeconfig=" + admin, "--cache-dir=cache", List.of(arguments));
  }

  public Run apply(String yaml, String... arguments) {
    return kubectl(
        "apply",
        "--server-side",
        "--force-conflicts",
        "-f",
        Io.write(home.resolve(UUID.randomUUID() + ".yaml"), yaml),
        List.of(arguments));
  }

  /**
   * Applies what the manifests command printed, and returns a kubeconfig for its service account.
   */
  public Path install(String manifests, String namespace, String shard) {
    apply(manifests).expect(0);
    return kubeconfig(
        kubectl("create", "token", "loam-" + shard, "-n", namespace).expect(0).out().strip());
  }

  /** Returns the arguments that run a controller for one namespace, with its state there too. */
  public List<Object> controllerFor(String namespace) {
    return List.of(
        "k8s",
        "run",
        "--kubeconfig",
        admin(),
        "--state-namespace",
        namespace,
        "--watch-namespaces",
        namespace);
  }

  public String newNamespace() {
    String name = "test-" + UUID.randomUUID().toString().substring(0, 8);
    client.resource("apiVersion: v1\nkind: Namespace\nmetadata: {name: " + name + "}").create();
    return name;
  }
}
