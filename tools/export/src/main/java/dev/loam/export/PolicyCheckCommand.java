package dev.loam.export;

import dev.loam.agent.config.Config;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import dev.loam.policy.RuleSet;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.gate.Rules;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description =
        "Judge a Terraform plan, an agent configuration or Kubernetes manifests. Exits 2 if a rule"
            + " denies, holds or cannot be decided. No provider is configured.")
final class PolicyCheckCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "INPUT",
      description =
          "The output of terraform show -json PLAN, or a file or a directory of YAML or JSON.")
  private Path input;

  @Option(names = "--policy", required = true, paramLabel = "FILE", description = "The rules.")
  private Path policy;

  @Option(names = "--json", description = "Print JSON, one value on each line.")
  private boolean json;

  @Mixin private InputOptions options;

  PolicyCheckCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Map<String, ProviderSource> sources = options.providers.loadAny(invocation);
    RuleSet rules =
        RuleSet.read(policy)
            .checkedAgainst(sources.isEmpty() ? List.of() : Config.withBuiltIn(sources).values());
    List<Rules.Subject> judged =
        options
            .read(
                input,
                Optional.of(policy),
                sources,
                invocation,
                warning -> invocation.err().println("Warning: " + warning))
            .stream()
            .map(PlannedObject::change)
            .filter(subject -> rules.cover(subject.type()))
            .sorted(Comparator.comparing(Rules.Subject::address))
            .toList();
    int failures = 0;
    int warnings = 0;
    for (Rules.Subject subject : judged) {
      for (Breach breach : rules.judge(subject)) {
        failures += breach.stops() ? 1 : 0;
        warnings += breach.stops() ? 0 : 1;
        print(
            (breach.stops() ? "" : "Warning: ") + subject.address() + ": " + breach.message(),
            event("policy")
                .put("address", subject.address())
                .put("rule", breach.rule())
                .put("action", subject.actions().isEmpty() ? "none" : breach.action())
                .put("result", breach.severity().name().toLowerCase(Locale.ROOT))
                .put("message", breach.message()));
      }
    }
    print(
        count(rules.size(), "rule")
            + " judged "
            + count(judged.size(), "object")
            + ": "
            + count(failures, "failure")
            + ", "
            + count(warnings, "warning")
            + ".",
        event("policy_summary")
            .put("rules", rules.size())
            .put("objects", judged.size())
            .put("failures", failures)
            .put("warnings", warnings));
    return failures > 0 ? 2 : 0;
  }

  private static JsonObject event(String kind) {
    return new JsonObject().put("event", kind);
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private void print(String text, JsonObject event) {
    invocation.out().println(json ? event : text);
  }
}
