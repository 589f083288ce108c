package dev.loam.samples.module;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Document;
import dev.loam.api.RejectedException;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.stream.Stream;

/** What a module's plan would do. */
record Changes(Value plan) {
  /** Refuses variables that the module lacks, or would show although they are secret. */
  void check(Document vars) {
    Value declared = plan.get("configuration").get("root_module").get("variables");
    for (String name : vars.reveal().keySet()) {
      if (declared.get(name).isNull()) {
        throw new RejectedException("the module has no variable " + name).at("vars");
      }
      if (vars.secrets().reveal().containsKey(name)
          && !declared.get(name).get("sensitive").equals(Value.of(true))) {
        throw new RejectedException(
                "the module could show "
                    + name
                    + " in an output; declare that variable with sensitive = true")
            .at("sensitive_vars");
      }
    }
  }

  /**
   * Names what would change. It has no values, and no instance keys, which may come from secrets.
   */
  String summary() {
    Value outputs = plan.get("output_changes");
    return Stream.concat(
            resources()
                .map(
                    resource ->
                        actions(resource.get("change"))
                            + " "
                            + resource.get("address").asString().replaceAll("\\[\".*\"]", "[...]")),
            (outputs.hasEntries() ? outputs.entries() : Map.<String, Value>of())
                .entrySet().stream()
                    .map(output -> actions(output.getValue()) + " output." + output.getKey()))
        .filter(line -> !line.startsWith("no-op"))
        .distinct()
        .collect(joining(", "));
  }

  private Stream<Value> resources() {
    return plan.get("resource_changes").hasElements()
        ? plan.get("resource_changes").elements().stream()
        : Stream.empty();
  }

  private static String actions(Value change) {
    return change.get("actions").elements().stream().map(Value::asString).collect(joining(" and "));
  }
}
