package dev.loam.reconciler.record;

import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.engine.value.SecretPaths;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a user wants of one resource.
 *
 * @param ignored the places, as steps from the top, whose configured values count only for a create
 * @param triggers values by name, of which a change replaces the object
 */
public record DesiredState(
    Value config, Policy policy, List<List<String>> ignored, Map<String, Value> triggers) {
  /** Makes one with no {@code replace_triggered_by}. */
  public DesiredState(Value config, Policy policy, List<List<String>> ignored) {
    this(config, policy, ignored, Map.of());
  }

  /** Returns this with another configuration. */
  public DesiredState withConfig(Value other) {
    return new DesiredState(other, policy, ignored, triggers);
  }

  /** Returns this with some whole arguments ignored too. */
  public DesiredState alsoIgnoring(Set<String> arguments) {
    return new DesiredState(
        config,
        policy,
        Stream.concat(ignored.stream(), arguments.stream().map(List::of)).toList(),
        triggers);
  }

  public IgnoredChanges ignoredChanges() {
    return new IgnoredChanges(ignored);
  }

  /**
   * Returns the policy once a pass has converged. An ignored attribute and a deposed object keep
   * their old values, and so their secrecy. A deposed object also keeps what it depends on.
   */
  public Policy settledPolicy(ResourceRecord record) {
    Policy during = record.policy();
    Policy settled = record.deposed().isEmpty() ? policy : policy.after(during);
    Set<String> sensitive = new HashSet<>(settled.sensitive());
    during.sensitive().stream()
        .filter(
            path ->
                ignored.stream()
                    .anyMatch(place -> SecretPaths.attributes(Set.of(path)).contains(place.get(0))))
        .forEach(sensitive::add);
    sensitive.addAll(SecretPaths.inside(during.sensitive(), sensitive));
    return settled.hiding(Set.copyOf(sensitive));
  }
}
