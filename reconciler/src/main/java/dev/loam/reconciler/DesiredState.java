package dev.loam.reconciler;

import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a user wants of one resource.
 *
 * @param ignored the places, as steps from the top, whose configured values count only for a create
 */
public record DesiredState(
    Value config, Policy policy, List<List<String>> ignored, boolean createBeforeDestroy) {

  /** Returns this with another configuration. */
  DesiredState withConfig(Value other) {
    return new DesiredState(other, policy, ignored, createBeforeDestroy);
  }

  /** Returns this with some whole arguments ignored too. */
  DesiredState alsoIgnoring(Set<String> arguments) {
    return new DesiredState(
        config,
        policy,
        Stream.concat(ignored.stream(), arguments.stream().map(List::of)).toList(),
        createBeforeDestroy);
  }

  IgnoredChanges ignoredChanges() {
    return new IgnoredChanges(ignored);
  }

  /**
   * Returns the policy once a pass has converged. An ignored attribute and a deposed object keep
   * their old values, and so their secrecy.
   */
  Policy settledPolicy(ResourceRecord record) {
    Policy during = record.policy();
    Set<String> sensitive =
        new HashSet<>((record.deposed().isEmpty() ? policy : policy.after(during)).sensitive());
    ignored.stream()
        .map(place -> place.get(0))
        .filter(during.sensitive()::contains)
        .forEach(sensitive::add);
    return policy.hiding(Set.copyOf(sensitive));
  }
}
