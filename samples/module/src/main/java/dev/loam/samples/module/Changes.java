package dev.loam.samples.module;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Document;
import dev.loam.api.RejectedException;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
          && !isEphemeral(name)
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
                            + shown(List.of(resource.get("address").asString()))),
            (outputs.hasEntries() ? outputs.entries() : Map.<String, Value>of())
                .entrySet().stream()
                    .map(output -> actions(output.getValue()) + " output." + output.getKey()))
        .filter(line -> !line.startsWith("no-op"))
        .distinct()
        .collect(joining(", "));
  }

  /** A saved plan has the value of every variable but those that are ephemeral. */
  boolean isEphemeral(String variable) {
    return plan.get("variables").get(variable).get("value").isNull();
  }

  /**
   * Returns the addresses whose objects it destroys, other than those that an earlier apply left
   * half made.
   */
  List<String> destroyed() {
    return addresses(
        resource ->
            actions(resource.get("change")).contains("delete")
                && resource.get("mode").equals(Value.of("managed"))
                && resource.get("deposed").isNull()
                && !resource.get("action_reason").equals(Value.of("replace_because_tainted")));
  }

  List<String> imported() {
    return addresses(resource -> resource.get("change").get("importing").isPresent());
  }

  private List<String> addresses(Predicate<Value> test) {
    return resources().filter(test).map(resource -> resource.get("address").asString()).toList();
  }

  /** An instance's key may come from a secret. */
  static String shown(List<String> addresses) {
    return addresses.stream()
        .map(address -> address.replaceAll("\\[\".*\"]", "[...]"))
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
