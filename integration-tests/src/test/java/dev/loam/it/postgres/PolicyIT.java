package dev.loam.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Names;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Terraform;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The policy of the docs on all three hosts, with a superuser that arrives by reference. */
class PolicyIT {
  private static final String DENIED =
      "Policy rule no-superusers denies its create: A role may not be a superuser.";

  @TempDir Path directory;
  private Postgres server;
  private Path policy;

  @BeforeEach
  void start() throws Exception {
    server = new Postgres();
    policy =
        Io.write(
            directory.resolve("policy.yaml"),
            Io.read(Built.ROOT.resolve("docs/policy.md"))
                .replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  private List<String> roles() throws SQLException {
    return server.sql(
        "SELECT rolname FROM pg_roles WHERE rolname NOT LIKE 'pg_%' AND rolname <> 'admin' ORDER BY"
            + " 1");
  }

  private InJvm loam(Object... arguments) {
    return new InJvm(List.of(), Map.of(), List.of(arguments), "--policy", policy);
  }

  @Test
  void aCheckSeesTheDefaultThatAPlanRuleGivesForTheServer() {
    Path config =
        Io.write(
            directory.resolve("agent.yaml"),
            "resource: {postgres_role: {plain: {name: a}, boss: {name: b, superuser: true}}}");

    assertThat(
            loam("policy", "check", config, "--providers", Estate.Provider.JAVA.path()).expect(2))
        .contains("postgres_role.boss: " + DENIED, "1 failure");
  }

  @ParameterizedTest
  @EnumSource
  void theAgentRefusesAValueThatIsKnownOnlyAtApply(Estate.Provider provider) throws SQLException {
    Path config =
        Io.write(
            directory.resolve("agent.yaml"),
            """
            provider:
              %s: {host: 127.0.0.1, port: %d, username: admin, password: %s, %s: disable}
            resource:
              terraform_data: {flag: {for_each: {plain: false, boss: true}, input: "${{ each.value }}"}}
              %1$s_role:
                it: {for_each: [plain, boss], name: "${{ each.key }}", connection_limit: 5, superuser: "${{ terraform_data.flag[each.key].output }}"}
            """
                .formatted(provider.prefix, server.port, Postgres.PASSWORD, provider.sslSetting));
    List<Object> agent =
        List.of(config, "--providers", provider.path(), "--state", directory.resolve("state.db"));
    assertThat(loam("policy", "check", config, "--providers", provider.path()).expect(2))
        .contains("not known before", "2 failures");
    assertThat(loam("agent", "plan", agent).expect(2)).contains("judged at apply");

    assertThat(loam("agent", "apply", agent, "--auto-approve").expect(1))
        .contains("[\"boss\"]: held: " + DENIED);

    assertThat(roles()).containsExactly("plain");
  }

  @ParameterizedTest
  @EnumSource
  void theControllerRefusesAValueFromAReferenceOrFromInitProvider(Estate.Provider provider)
      throws SQLException {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    String suffix = namespace + ".test";
    String role =
        """
        ---
        apiVersion: %s.%s/v1alpha1
        kind: Role
        metadata: {name: %%s, annotations: {loam.dev/poll-interval: 1s}}
        spec: {providerConfigRef: {kind: ProviderConfig, name: main}, forProvider: {name: %%1$s, connectionLimit: %%d}, %%s}
        """
            .formatted(provider.prefix, suffix);
    String manifests =
        """
        {apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {password: %s, flag: "true"}}
        ---
        apiVersion: %s.%s/v1alpha1
        kind: ProviderConfig
        metadata: {name: main}
        spec: {settings: {host: 127.0.0.1, port: %d, username: admin, %s: disable, passwordSecretRef: {name: admin, key: password}}}
        """
                .formatted(
                    Postgres.PASSWORD,
                    provider.prefix,
                    suffix,
                    server.port,
                    Names.camelCase(provider.sslSetting))
            + role.formatted(
                "referred",
                5,
                "references: [{to: superuser, from: {apiVersion: v1, kind: Secret, name: admin,"
                    + " field: flag}}]")
            + role.formatted("initial", 5, "initProvider: {superuser: true}")
            + role.formatted("busy", 500, "initProvider: {superuser: false}");
    List<Object> providers = List.of("--providers", provider.path(), "--group-suffix=" + suffix);
    assertThat(
            loam(
                    "policy",
                    "check",
                    Io.write(directory.resolve("objects.yaml"), manifests),
                    providers,
                    "--json")
                .expect(2))
        .contains("\"failures\":2", "\"warnings\":1");
    Function<String, String> get =
        what ->
            cluster
                .kubectl(
                    "get",
                    what.formatted(provider.prefix + "." + suffix),
                    "-n",
                    namespace,
                    "-o=json")
                .expect(0)
                .out();

    try (InJvm unused =
        loam(cluster.controllerFor(namespace), providers, "--kinds=" + provider.prefix + "_role")) {
      Waits.until(() -> cluster.apply(manifests, "-n", namespace).expect(0));
      for (String name : List.of("referred", "initial")) {
        Waits.until(
            () -> assertThat(get.apply("roles.%s/" + name)).contains("DeniedByPolicy", DENIED));
      }
      Waits.until(
          () ->
              assertThat(get.apply("roles.%s/busy") + get.apply("events"))
                  .contains("ReconcileSuccess", "few-connections", "PolicyWarning"));
      assertThat(roles()).containsExactly("busy");

      Io.write(policy, "rules: []");
      Waits.until(() -> assertThat(roles()).containsExactly("busy", "initial", "referred"));
    }
  }

  @Test
  void theControllersManifestsMountThePolicyFromItsOwnNamespace() {
    String manifests =
        loam(
                "k8s",
                "manifests",
                "--image=loam",
                "--state-namespace=default",
                "--providers",
                Estate.Provider.JAVA.path())
            .expect(0);

    assertThat(manifests).contains("ConfigMap", "no-superusers", "--policy=/etc/loam/policy.yaml");
    Kubernetes.shared().apply(manifests, "--dry-run=server").expect(0);
  }

  @Test
  void aTerraformPlanFailsWhileTheValueIsUnknownAndAfterwardsOnlyIfItIsWrong() throws SQLException {
    Terraform terraform = Terraform.uninitialised(directory.resolve("terraform"), Built.goMirror());
    Function<Boolean, InJvm> check =
        flag -> {
          Io.write(
              directory.resolve("terraform/main.tf"),
              """
              provider "postgresql" {
                host     = "127.0.0.1"
                port     = %d
                username = "admin"
                password = "%s"
                sslmode  = "disable"
              }
              resource "terraform_data" "flag" { input = false }
              resource "postgresql_role" "it" {
                name             = "it"
                connection_limit = 5
                superuser        = terraform_data.flag.output != %s
              }
              resource "postgresql_database" "d" {
                name     = "shop"
                template = "%s"
              }
              """
                  .formatted(
                      server.port, Postgres.PASSWORD, flag, flag ? "template1" : "template0"));
          terraform.run("init").expect(0);
          terraform.run("plan", "-out=saved").expect(0);
          return loam(
              "policy",
              "check",
              Io.write(
                  directory.resolve("plan.json"),
                  terraform.run("show", "-json", "saved").expect(0).out()));
        };

    assertThat(check.apply(false).expect(2)).contains("not known before");
    terraform.run("apply", "-auto-approve", "-target=terraform_data.flag").expect(0);
    check.apply(false).expect(0);
    terraform.run("apply", "saved").expect(0);
    assertThat(roles()).containsExactly("it");
    assertThat(check.apply(true).expect(2))
        .contains("no-superusers denies its update", "keep-databases holds its delete");
  }
}
