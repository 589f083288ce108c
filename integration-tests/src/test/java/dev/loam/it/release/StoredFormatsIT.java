package dev.loam.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.state.StateView;
import dev.loam.agent.store.Store;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Terraform;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what a release has stored. A fixture is never rewritten: a new format adds another beside
 * it.
 */
class StoredFormatsIT {
  private static final Path FIXTURES = Path.of("src/test/resources/stored/1");
  private static final String ETAG = "e\u0301 plain";

  private final Vault vault = new Vault();
  @TempDir Path directory;

  @BeforeEach
  void copyTheFixtures() {
    Io.copy(FIXTURES, directory);
  }

  private InJvm agent(Object... arguments) {
    return new InJvm(
        InJvm.of(vault),
        Map.of(),
        "agent",
        List.of(arguments),
        "--state",
        directory.resolve("agent.db"));
  }

  private void sql(String statement) throws SQLException {
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("agent.db"));
        Statement run = database.createStatement()) {
      run.execute(statement);
    }
  }

  @Test
  void agentStateOpensWhole() {
    assertThat(agent("status").awaitEnd())
        .contains("vault_box.plain", "may or may not have made an object");
    assertThat(agent("output", "id").expect(0)).contains("id-plain");
    assertThat(agent("audit").expect(0)).contains("imported", "create failed half way");
    try (StateView state = new StateView(Store.of(directory.resolve("agent.db"), Map.of()))) {
      Map<String, ResourceRecord> records = state.records();
      assertThat(records.get("vault_box.plain").policy().protect()).isTrue();
      assertThat(records.get("vault_box.plain").origin().target())
          .containsEntry("region", "\"main\"");
      assertThat(records.get("vault_box.found").policy())
          .isEqualTo(
              new Policy(
                  Set.of("vault_box.plain"),
                  false,
                  false,
                  false,
                  Policy.OnRemove.RESTORE,
                  Set.of(),
                  ""));
      assertThat(records.get("vault_box.found").original()).isPresent();
      assertThat(records.get("vault_box.half").current().orElseThrow().tainted()).isTrue();
      assertThat(records.get("vault_box.moving").deposed())
          .singleElement()
          .extracting(StoredObject::state)
          .asString()
          .contains("stubborn");
      assertThat(records.get("vault_box.swapping").intent().orElseThrow().deposes()).isTrue();
      assertThat(state.approvals())
          .containsKey(records.get("vault_box.approved").outcomeToken().orElseThrow());
    }
    assertThat(agent("apply", directory.resolve("agent.yaml")).expect(1))
        .contains("may or may not have made an object", "it will not go");
    assertThat(vault.changes)
        .containsExactlyInAnyOrder("delete half", "create half", "create lost");
    assertThat(vault.privateStates).contains(ETAG);
  }

  @Test
  void aConvergedRecordOfFormat1PlansNothingAndThenTellsDriftFromAnEdit() {
    Stream.of("half", "lost", "approved", "moving", "swapping")
        .forEach(name -> agent("forget", "vault_box." + name).expect(0));
    Path config = directory.resolve("agent.yaml");
    Io.write(config, Io.read(config).replaceAll(" +(half|lost|approved|moving|swapping):.*\n", ""));
    assertThat(agent("plan", config).expect(0)).isEqualTo("No changes.\n");
    Io.write(config, Io.read(config).replace("{name: found", "{name: renamed"));
    assertThat(agent("plan", config).expect(2)).contains("1 to replace");
    Io.write(config, Io.read(config).replace("{name: renamed", "{name: found"));
    assertThat(agent("apply", config).expect(0)).isEqualTo("No changes.\n");
    try (StateView state = new StateView(Store.of(directory.resolve("agent.db"), Map.of()))) {
      assertThat(
              state
                  .records()
                  .get("vault_box.found")
                  .current()
                  .orElseThrow()
                  .applied()
                  .orElseThrow())
          .containsOnlyKeys("name");
    }
    assertThat(vault.changes).isEmpty();
  }

  private void useState(String fixture) throws IOException {
    Files.copy(
        FIXTURES.resolveSibling(fixture),
        directory.resolve("agent.db"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  void aSavedPlanOfFormat1AppliesToTheStateOfFormat2ThatItWasMadeFor() throws IOException {
    useState("2/plan/agent.db");
    agent("apply", FIXTURES.resolveSibling("2/plan/saved.plan")).expect(0);
    assertThat(vault.changes)
        .containsExactlyInAnyOrder(
            "create added", "delete gone", "update grown", "delete old", "create new");
  }

  @Test
  void agentStateOfFormat3KnowsThatItWasRestoredAndWhatIsReplacedByCreatingFirst()
      throws IOException {
    useState("3/agent.db");
    try (StateView state = new StateView(Store.of(directory.resolve("agent.db"), Map.of()))) {
      assertThat(state.records().values())
          .hasSize(2)
          .allMatch(record -> record.policy().createBeforeDestroy());
    }
    Path config = FIXTURES.resolveSibling("3/agent.yaml");
    assertThat(agent("plan", "--destroy", config).expect(1)).contains("restored from a backup");
    assertThat(agent("apply", config).expect(0)).isEqualTo("No changes.\n");
    agent("destroy", config).expect(0);
    assertThat(vault.changes).containsExactly("delete top", "delete base");
  }

  @Test
  void aStoredDependencyOnAllInstancesOrdersTheirRemoval() throws IOException {
    useState("5/agent.db");
    try (StateView state = new StateView(Store.of(directory.resolve("agent.db"), Map.of()))) {
      assertThat(state.records().get("vault_box.top[\"a\"]").policy().dependsOn())
          .contains("vault_box.base[all]");
    }
    assertThat(agent("plan", FIXTURES.resolveSibling("5/agent.yaml")).expect(0))
        .isEqualTo("No changes.\n");
    agent("apply", Io.write(directory.resolve("agent.yaml"), "resource: {}")).expect(0);
    assertThat(vault.changes)
        .map(change -> change.replaceFirst("-.$", ""))
        .containsExactly("delete top", "delete top", "delete base", "delete base");
  }

  @Test
  void agentStateOfFormat2OpensWhole() throws IOException {
    useState("2/agent.db");
    try (StateView state = new StateView(Store.of(directory.resolve("agent.db"), Map.of()))) {
      Map<String, ResourceRecord> records = state.records();
      assertThat(records.get("vault_box.plain").policy())
          .isEqualTo(
              new Policy(
                  Set.of(), false, true, false, Policy.OnRemove.DESTROY, Set.of(), "agent.yaml"));
      assertThat(records.get("vault_box.found").isUnconfirmed()).isTrue();
      assertThat(records.get("vault_box.lost").intent()).isPresent();
    }
    assertThat(agent("apply", FIXTURES.resolveSibling("2/agent.yaml")).expect(1))
        .contains("may or may not have made an object", "size from 1 to 2");
    assertThat(vault.changes).containsExactly("delete doomed", "create doomed");
    assertThat(agent("audit").expect(0)).contains("deleting, caused by the replace command");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewerAgentStateOrRecordIsRefusedAndUntouched(boolean wholeFile) throws Exception {
    CRC32 checksum = new CRC32();
    checksum.update("vault_box.plain{\"format\":4}".getBytes(UTF_8));
    sql(
        wholeFile
            ? "PRAGMA user_version = 5"
            : "UPDATE records SET record = '{\"format\":4}', checksum = "
                + checksum.getValue()
                + " WHERE address = 'vault_box.plain'");
    byte[] before = Files.readAllBytes(directory.resolve("agent.db"));
    assertThat(agent("apply", directory.resolve("agent.yaml")).expect(1))
        .contains("State from a newer Loam", "has format " + (wholeFile ? 5 : 4));
    assertThat(directory.resolve("agent.db")).hasBinaryContent(before);
    assertThat(vault.changes).isEmpty();
  }

  @Test
  void terraformsPrivateDataOpensWholeAndANewerFormIsRefused() {
    String config = Io.read(directory.resolve("resources.hcl"));
    Path file =
        Io.write(
            directory.resolve("terraform.tfstate"), Io.read(directory.resolve("terraform.json")));
    try (Terraform terraform =
        Terraform.attached("terraform", directory, vault).configure(config)) {
      terraform.plan().expect(0);
      assertThat(vault.privateStates).containsExactly(ETAG);
      // Only the private data says that the size was configured, and that the colour used to come
      // back.
      terraform.configure(config.replaceFirst("size .*", "")).plan().expect(2);
      vault.answer = Map.of();
      terraform.configure(config).plan().expect(2);

      String newer =
          Io.read(file)
              .replace(
                  terraform.instance("plain").get("private").asString(),
                  Base64.getEncoder().encodeToString("{\"loam_format\":2}".getBytes(UTF_8)));
      Io.write(file, newer);
      assertThat(terraform.apply().expect(1).all()).contains("State from a newer provider");
      assertThat(file).hasContent(newer);
    }
  }

  @Test
  void kubernetesObjectsCarryOnAndANewerRecordIsRefusedAndUntouched() throws IOException {
    Kubernetes cluster = Kubernetes.shared();
    cluster.apply("{apiVersion: v1, kind: Namespace, metadata: {name: stored}}").expect(0);
    cluster.apply(Io.read(directory.resolve("crds.yaml"))).expect(0);
    Waits.until(() -> cluster.apply(Io.read(directory.resolve("objects.json"))).expect(0));
    Supplier<String> box =
        () ->
            cluster
                .kubectl("get", "boxes.vault.loam.dev/plain", "-n=stored", "-o=jsonpath={.status}")
                .expect(0)
                .out();
    try (InJvm unused =
        new InJvm(InJvm.of(vault), Map.of(), cluster.controllerFor("stored"), "--poll=200ms")) {
      Waits.until(() -> assertThat(box.get()).contains("ReconcileSuccess", "id-plain"));
      assertThat(vault.privateStates).containsExactly(ETAG);
      cluster
          .apply(
              """
              apiVersion: vault.loam.dev/v1alpha1
              kind: Box
              metadata: {name: rival, namespace: stored, annotations: {loam.dev/external-name: id-plain}}
              spec: {providerConfigRef: {kind: ProviderConfig, name: main}, forProvider: {name: plain}}
              """)
          .expect(0);
      Waits.until(
          () ->
              assertThat(
                      cluster
                          .kubectl("get", "boxes.vault.loam.dev/rival", "-n=stored", "-o=yaml")
                          .expect(0)
                          .out())
                  .contains("OwnedByAnother"));

      ByteArrayOutputStream newer = new ByteArrayOutputStream();
      try (OutputStream zip = new GZIPOutputStream(newer)) {
        zip.write("{\"format\":4}".getBytes(UTF_8));
      }
      var states =
          cluster.client().secrets().inNamespace("stored").withField("type", "loam.dev/state");
      var state = states.list().getItems().get(0);
      state
          .getData()
          .put("record.json.gz", Base64.getEncoder().encodeToString(newer.toByteArray()));
      String version = cluster.client().resource(state).update().getMetadata().getResourceVersion();
      Waits.until(() -> assertThat(box.get()).contains("State from a newer Loam"));
      assertThat(states.list().getItems().get(0).getMetadata().getResourceVersion())
          .isEqualTo(version);
    }
    assertThat(vault.changes).isEmpty();
  }

  @Test
  void aKubernetesStateOfFormat2InPartsCarriesOnAfterARestore() {
    Kubernetes cluster = Kubernetes.shared();
    cluster.apply("{apiVersion: v1, kind: Namespace, metadata: {name: stored2}}").expect(0);
    try (InJvm unused = new InJvm(InJvm.of(vault), Map.of(), cluster.controllerFor("stored2"))) {
      Waits.until(
          () -> cluster.apply(Io.read(FIXTURES.resolveSibling("2/objects.json"))).expect(0));
      Waits.until(
          () ->
              assertThat(
                      cluster
                          .kubectl(
                              "get",
                              "boxes.vault.loam.dev/plain",
                              "-n=stored2",
                              "-o=jsonpath={.status}")
                          .expect(0)
                          .out())
                  .contains("ReconcileSuccess", "id-plain"));
    }
    assertThat(vault.privateStates).containsExactly(ETAG);
    assertThat(vault.changes).isEmpty();
  }

  /**
   * Each has manual approval, a paused object, and the expired approval of an edit that adds
   * another.
   */
  private void carryOnAsATeam(Object store) {
    Path config = FIXTURES.resolveSibling("4/agent.yaml");
    Function<List<Object>, InJvm> agent =
        arguments ->
            new InJvm(
                InJvm.of(vault), Postgres.administrator(), "agent", arguments, "--state", store);
    assertThat(agent.apply(List.of("status")).expect(0)).contains("vault_box.kept  paused");
    assertThat(agent.apply(List.of("audit")).expect(0))
        .contains("cause: edit", "approved by", "+ name = \"kept\"");
    String token = AgentFixture.token(agent.apply(List.of("plan", config)).expect(2));

    assertThat(agent.apply(List.of("audit")).expect(0)).contains("approved " + token);
    try (InJvm run = agent.apply(List.of("run", config)).awaitOutput("approve " + token)) {
      agent.apply(List.of("approve", token)).expect(0);
      run.awaitOutput("added: created");
    }
    assertThat(vault.changes).containsExactly("create added");
  }

  @Test
  void agentStateOfFormat4OpensWhole() throws IOException {
    useState("4/agent.db");
    carryOnAsATeam(directory.resolve("agent.db"));
  }

  @Test
  void aStateOfFormat1InPostgresOpensWholeAndANewerOneIsRefused() throws Exception {
    try (Postgres postgres = new Postgres()) {
      postgres.sql(Io.read(FIXTURES.resolveSibling("4/postgres.sql")));
      carryOnAsATeam(postgres.state("loam"));
      postgres.sql("UPDATE loam.loam_state SET format = 2");
      assertThat(
              new InJvm(
                      List.of(),
                      Postgres.administrator(),
                      "agent",
                      "status",
                      "--state",
                      postgres.state("loam"))
                  .expect(1))
          .contains("State from a newer Loam");
    }
  }

  @Test
  void aSavedPlanOfFormat2AppliesWithItsPolicy() throws IOException {
    useState("4/agent.db");
    assertThat(agent("apply", FIXTURES.resolveSibling("4/saved.plan")).expect(0))
        .contains("Policy rule noted");
    assertThat(vault.changes).containsExactly("create added");
  }
}
