package dev.loam.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Plan;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.ManifestFields;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Runs the controller for one object in a namespace of its own. Between steps the object waits for
 * approval, which is how it shows a plan.
 */
final class KubernetesDriver implements Driver {
  private static final String KUBECONFIG = "LOAM_TEST_KUBECONFIG";

  private final ScenarioFixture fixture;
  private final String type;
  private final Path kubectl = Programs.require("kubectl");
  private final String kubeconfig;
  private final Path directory;
  private final String namespace = "loam-test-" + UUID.randomUUID();
  private final Map<String, String> secrets = new HashMap<>();
  private boolean toggle;

  KubernetesDriver(ScenarioFixture fixture, String type) {
    this.fixture = fixture;
    this.type = type;
    kubeconfig =
        "--kubeconfig="
            + Optional.ofNullable(System.getProperty(KUBECONFIG, System.getenv(KUBECONFIG)))
                .map(Path::of)
                .orElseGet(() -> Programs.missing(KUBECONFIG + " is not set"))
                .toAbsolutePath();
    directory = fixture.newDirectory();
    kubectl("create", "namespace", namespace).orFail();
    fixture.atEnd(
        () -> {
          kubectl(
              "patch",
              "providerconfigs." + group(),
              "test",
              "--type=merge",
              "-p={\"metadata\":{\"finalizers\":null}}");
          kubectl("delete", "namespace", namespace, "--wait=false");
        });
  }

  @Override
  public Value apply(Value arguments) {
    Value status = submit(arguments, "Automatic", Map.of(), List.of("*"));
    submit(arguments, "Manual", Map.of(), List.of("*"));
    requireSynced(status);
    return state();
  }

  @Override
  public Plan plan(Value arguments) {
    Value status = submit(arguments, "Manual", Map.of(), List.of("*"));
    Value pending = status.get("pendingChange");
    if (pending.get("action").isPresent()) {
      return Plan.of(pending.get("action").asString(), pending.get("diff"));
    }
    requireSynced(status);
    return NOTHING;
  }

  @Override
  public Value load(String id, Value arguments) {
    requireSynced(
        submit(arguments, "Manual", Map.of("loam.dev/external-name", id), List.of("Observe")));
    Value state = state();
    destroy();
    return state;
  }

  @Override
  public void destroy() {
    controller();
    String object = kind() + "." + group() + "/test";
    kubectl("delete", object, "--ignore-not-found", "--wait=false").orFail();
    // Between steps the object waits for approval, and so does its deletion.
    kubectl("patch", object, "--type=merge", "-p={\"spec\":{\"approvalPolicy\":\"Automatic\"}}");
    kubectl("delete", object, "--ignore-not-found", "--timeout=5m").orFail();
  }

  private Value submit(
      Value arguments, String approval, Map<String, String> annotations, List<String> policies) {
    ScenarioFixture.Background controller = controller();
    // A spec that differs has a new generation, by which the pass that answers it can be told.
    toggle = !toggle;
    JsonObject spec =
        new JsonObject()
            .put("forProvider", fields(fixture.schema(type), arguments))
            .put("providerConfigRef", Map.of("kind", "ProviderConfig", "name", "test"))
            .put("replacementPolicy", "DeleteFirst")
            .put("replaceOnDrift", true)
            .put("approvalPolicy", approval)
            .put("managementPolicies", policies)
            .put("preventDestroy", toggle ? false : null);
    JsonObject config =
        object(group() + "/v1alpha1", "ProviderConfig", Map.of())
            .put(
                "spec",
                Map.of(
                    "settings", fields(fixture.provider().schema().settings(), fixture.settings)));
    List<JsonObject> items =
        List.of(
            object("v1", "Secret", Map.of()).put("stringData", secrets),
            config,
            object(group() + "/v1alpha1", kind(), annotations).put("spec", spec));
    ScenarioFixture.Result applied =
        kubectl(
            "apply",
            "--server-side",
            "-f",
            ScenarioFixture.write(
                    directory.resolve("objects.json"),
                    new JsonObject()
                        .put("apiVersion", "v1")
                        .put("kind", "List")
                        .put("items", items))
                .toString());
    toggle ^= applied.status() != 0;
    applied.orFail();
    return ScenarioFixture.await(
        "the controller's pass",
        () -> {
          controller.checkAlive();
          Value object =
              Json.parse(kubectl("get", kind() + "." + group(), "test", "-o=json").orFail().out());
          return Optional.of(object.get("status"))
              .filter(
                  status ->
                      synced(status)
                          .get("observedGeneration")
                          .equals(object.get("metadata").get("generation")));
        });
  }

  private ScenarioFixture.Background controller() {
    ScenarioFixture.Background controller =
        fixture.keepRunning(
            "k8s",
            "run",
            kubeconfig,
            "--state-namespace=" + namespace,
            "--watch-namespaces=" + namespace,
            "--kinds=" + type);
    return ScenarioFixture.await(
        "the controller to start",
        () -> {
          controller.checkAlive();
          return kubectl("get", "leases", "-o=name").out().isEmpty()
              ? Optional.empty()
              : Optional.of(controller);
        });
  }

  private static JsonObject object(
      String apiVersion, String kind, Map<String, String> annotations) {
    return new JsonObject()
        .put("apiVersion", apiVersion)
        .put("kind", kind)
        .put("metadata", Map.of("name", "test", "annotations", annotations));
  }

  /**
   * Returns arguments as a user would write them in a spec, with each secret moved to the test's
   * Secret.
   */
  private Value fields(Schema schema, Value arguments) {
    // Server-side apply would turn a map that is emptied into a null, which the API server refuses.
    Value given =
        NestedObjects.rewrite(
            schema,
            Configs.conform(schema, arguments),
            (attribute, value) ->
                !attribute.isRequired()
                        && attribute.type().kind() == Type.Kind.MAP
                        && value.isPresent()
                        && value.entries().isEmpty()
                    ? Value.nullOf(attribute.type())
                    : value);
    return ManifestFields.of(
        schema,
        given,
        "test",
        (field, text) -> {
          String key = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
          secrets.put(key, text);
          return key;
        });
  }

  private static Value synced(Value status) {
    return JsonValues.elements(status.get("conditions")).stream()
        .filter(condition -> condition.get("type").equals(Value.of("Synced")))
        .findFirst()
        .orElse(Value.nullOf(Type.DYNAMIC));
  }

  private static void requireSynced(Value status) {
    if (!synced(status).get("status").equals(Value.of("True"))) {
      throw Failure.of(
          synced(status).get("reason").asString(), synced(status).get("message").asString());
    }
  }

  /** The status leaves out secrets, so the whole state comes from the controller's own Secret. */
  private Value state() {
    byte[] stored =
        Base64.getDecoder()
            .decode(
                kubectl(
                        "get",
                        "secrets",
                        "--field-selector=type=loam.dev/state",
                        "-o=jsonpath={.items[0].data.record\\.json\\.gz}")
                    .orFail()
                    .out());
    String record =
        ScenarioFixture.io(
            () ->
                new String(
                    new GZIPInputStream(new ByteArrayInputStream(stored)).readAllBytes(), UTF_8));
    return StateJson.decode(
        Json.parse(RecordJson.parse(record, type).current().orElseThrow().state()),
        fixture.schema(type).type());
  }

  private String group() {
    return fixture.provider().name() + ".loam.dev";
  }

  private String kind() {
    return Names.kind(fixture.provider().typePrefix(), type);
  }

  private ScenarioFixture.Result kubectl(String... arguments) {
    return ScenarioFixture.program(
        directory,
        Map.of(),
        Stream.concat(
                Stream.of(
                    kubectl.toString(),
                    kubeconfig,
                    "--cache-dir=" + directory.resolve("cache"),
                    "--namespace=" + namespace),
                Arrays.stream(arguments))
            .toList());
  }
}
