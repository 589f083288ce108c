package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.JsonObject;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * Prints Argo CD's health checks. Without one, Argo CD takes an object to be healthy as soon as it
 * exists.
 */
@Command(
    name = "argocd",
    description =
        "Print health checks for the argocd-cm ConfigMap, for: kubectl apply --server-side"
            + " --field-manager=loam -n argocd -f -")
final class ArgoCdCommand implements Callable<Integer> {
  private static final String CHECK =
      """
      local is = {}
      for _, each in ipairs(obj.status and obj.status.conditions or {}) do is[each.type] = each end
      local function health(status, why) return {status = status, message = why.message or why.reason} end
      if not is.Synced or obj.status.observedGeneration ~= obj.metadata.generation then
        return health("Progressing", {message = "Waiting for the controller"})
      end
      if is.Synced.reason == "ReconcilePaused" then return health("Suspended", is.Synced) end
      if is.Reconciling then return health("Progressing", is.Reconciling) end
      if is.Synced.reason == "NeedsApproval" then return health("Suspended", is.Synced) end
      return health(is.Synced.status == "True" and "Healthy" or "Degraded", is.Synced)
      """;

  /** A ConfigMap holds 1 MiB. */
  private static final int MOST_KINDS = 1000;

  private final Invocation invocation;

  @Mixin private KindOptions options;

  ArgoCdCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    // A wildcard works only under the one key resource.customizations, which others may be using.
    Map<String, String> checks =
        options.kinds(invocation).stream()
            .filter(Kind::isResource)
            .collect(
                Collectors.toMap(
                    kind -> "resource.customizations.health." + kind.group() + "_" + kind.name(),
                    kind -> CHECK));
    if (checks.size() > MOST_KINDS) {
      throw Failure.of(
          "Too many kinds",
          "A ConfigMap has room for "
              + MOST_KINDS
              + " checks, and there are "
              + checks.size()
              + ". Choose some with --kinds.");
    }
    invocation
        .out()
        .print(
            Yaml.printDocument(
                new JsonObject()
                    .put("apiVersion", "v1")
                    .put("kind", "ConfigMap")
                    .put("metadata", Map.of("name", "argocd-cm"))
                    .put("data", checks)
                    .build()));
    return 0;
  }
}
