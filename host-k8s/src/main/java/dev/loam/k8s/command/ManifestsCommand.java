package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.policy.RuleSet;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints what a cluster needs to run the controller, with no more rights than it uses. */
@Command(
    name = "manifests",
    description =
        "Print the CRDs, RBAC and Deployment, for: kubectl apply --server-side -f -. Create the"
            + " state namespace first; it is not printed, so that no prune can delete the state.")
final class ManifestsCommand implements Callable<Integer> {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final int PORT = 9090;
  private static final String POLICY_DIRECTORY = "/etc/loam";
  private static final String POLICY_FILE = "policy.yaml";

  private final Invocation invocation;
  private final List<Value> objects = new ArrayList<>();

  @Mixin private ScopeOptions options;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      required = true,
      description = "An image whose entry point is the loam command or a packaged provider.")
  private String image;

  @Option(
      names = "--image-providers",
      paramLabel = "PATH",
      description =
          "Where the image has providers that are not bundled with its entry point. Repeatable.")
  private List<String> imageProviders = new ArrayList<>();

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "Rules for the controller to enforce. They go into a ConfigMap in the state namespace.")
  private @Nullable Path policy;

  ManifestsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Scope scope = options.scope(invocation);
    String name = scope.lease();

    // The Namespace is left out, since whatever deletes or prunes these objects would take all
    // state with it.

    add("v1", "ServiceAccount", scope.home(), name, Map.of());
    // The controller goes on with a CRD that is installed under its regular plural.
    List<Kind> served =
        scope.kinds().stream()
            .flatMap(kind -> Stream.of(kind, kind.withRegularPlural()))
            .distinct()
            .toList();
    List<Object> clusterWide =
        new ArrayList<>(
            List.of(
                rule("apiextensions.k8s.io", "customresourcedefinitions", "get")
                    .put("resourceNames", served.stream().map(Kind::crdName).toList())));
    List<Object> tenant =
        new ArrayList<>(
            List.of(
                rule("", "secrets", "get", "list", "watch", "create", "update", "delete"),
                rule("", "events", "create")));
    for (Kind kind : served) {
      (kind.isNamespaced() ? tenant : clusterWide)
          .add(rule(kind.group(), kind.plural(), "get", "list", "watch", "patch"));
      if (kind.isResource()) {
        tenant.add(rule(kind.group(), kind.plural() + "/status", "patch"));
      }
    }
    if (scope.namespaces().isEmpty()) {
      clusterWide.addAll(tenant);
    } else {
      // With a finalizer on these, the controller can finish the objects of a namespace that is
      // being deleted.
      Stream.of("roles", "rolebindings")
          .forEach(
              each ->
                  clusterWide.add(
                      rule(RBAC, each, "get", "patch").put("resourceNames", List.of(name))));
    }
    grant(scope, "", name, clusterWide);
    scope.namespaces().forEach(namespace -> grant(scope, namespace, name, tenant));
    grant(
        scope,
        scope.home(),
        name + "-state",
        List.of(
            rule("", "secrets", "get", "list", "watch", "create", "update", "delete"),
            rule("coordination.k8s.io", "leases", "create"),
            rule("coordination.k8s.io", "leases", "get", "update", "patch")
                .put("resourceNames", List.of(name))));
    if (policy != null) {
      add(
          "v1",
          "ConfigMap",
          scope.home(),
          name + "-policy",
          Map.of("data", Map.of(POLICY_FILE, checkedText(policy, scope))));
    }
    add("apps/v1", "Deployment", scope.home(), name, Map.of("spec", deployment(scope, name)));
    CrdsCommand.print(scope.kinds(), invocation);
    invocation.out().print(ObjectYaml.of(objects));
    return 0;
  }

  private static String checkedText(Path file, Scope scope) {
    RuleSet.read(file)
        .checkedAgainst(scope.kinds().stream().map(Kind::provider).distinct().toList());
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file, "A ConfigMap needs UTF-8 text: " + e);
    }
  }

  private Map<String, Object> deployment(Scope scope, String name) {
    List<String> arguments =
        new ArrayList<>(List.of("k8s", "run", "--no-install-crds", "--listen=0.0.0.0:" + PORT));
    arguments.addAll(options.arguments(scope));
    imageProviders.forEach(path -> arguments.add("--providers=" + path));
    List<Object> mounts = new ArrayList<>(List.of(Map.of("name", "tmp", "mountPath", "/tmp")));
    List<Object> volumes = new ArrayList<>(List.of(Map.of("name", "tmp", "emptyDir", Map.of())));
    if (policy != null) {
      arguments.add("--policy=" + POLICY_DIRECTORY + "/" + POLICY_FILE);
      mounts.add(Map.of("name", "policy", "mountPath", POLICY_DIRECTORY, "readOnly", true));
      volumes.add(Map.of("name", "policy", "configMap", Map.of("name", name + "-policy")));
    }
    Map<String, String> labels =
        Map.of("app.kubernetes.io/name", "loam", "app.kubernetes.io/instance", name);
    JsonObject container =
        new JsonObject()
            .put("name", "controller")
            .put("image", image)
            .put("args", arguments)
            .put("ports", List.of(Map.of("name", "metrics", "containerPort", PORT)))
            .put("startupProbe", probe("/readyz").put("failureThreshold", 30))
            .put("livenessProbe", probe("/healthz"))
            .put("readinessProbe", probe("/readyz"))
            .put("resources", Map.of("requests", Map.of("cpu", "100m", "memory", "512Mi")))
            .put(
                "securityContext",
                Map.of(
                    "allowPrivilegeEscalation",
                    false,
                    "readOnlyRootFilesystem",
                    true,
                    "capabilities",
                    Map.of("drop", List.of("ALL"))))
            .put("volumeMounts", mounts);
    JsonObject pod =
        new JsonObject()
            .put("serviceAccountName", name)
            .put("terminationGracePeriodSeconds", 60)
            .put("containers", List.of(container))
            .put(
                "securityContext",
                Map.of(
                    "runAsNonRoot",
                    true,
                    "runAsUser",
                    65532,
                    "runAsGroup",
                    65532,
                    "seccompProfile",
                    Map.of("type", "RuntimeDefault")))
            .put("volumes", volumes);
    return Map.of(
        "replicas",
        1,
        "selector",
        Map.of("matchLabels", labels),
        "template",
        Map.of("metadata", Map.of("labels", labels), "spec", pod));
  }

  private static JsonObject probe(String path) {
    return new JsonObject().put("httpGet", Map.of("path", path, "port", "metrics"));
  }

  private static JsonObject rule(String group, String resource, String... verbs) {
    return new JsonObject()
        .put("apiGroups", List.of(group))
        .put("resources", List.of(resource))
        .put("verbs", List.of(verbs));
  }

  private void grant(Scope scope, String namespace, String name, List<Object> rules) {
    String role = namespace.isEmpty() ? "ClusterRole" : "Role";
    add(RBAC + "/v1", role, namespace, name, Map.of("rules", rules));
    add(
        RBAC + "/v1",
        role + "Binding",
        namespace,
        name,
        Map.of(
            "roleRef",
            Map.of("apiGroup", RBAC, "kind", role, "name", name),
            "subjects",
            List.of(
                Map.of(
                    "kind", "ServiceAccount", "namespace", scope.home(), "name", scope.lease()))));
  }

  private void add(
      String apiVersion, String kind, String namespace, String name, Map<String, Object> body) {
    JsonObject object =
        new JsonObject()
            .put("apiVersion", apiVersion)
            .put("kind", kind)
            .put(
                "metadata",
                new JsonObject()
                    .put("name", name)
                    .put("namespace", namespace.isEmpty() ? null : namespace));
    body.forEach(object::put);
    objects.add(object.build());
  }
}
