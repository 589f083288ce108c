package dev.loam.agent.config;

import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A value that the configuration publishes. */
public final class Output {
  private final Expression value;
  private final boolean sensitive;

  Output(Expression value, boolean sensitive) {
    this.value = value;
    this.sensitive = sensitive;
  }

  /**
   * Returns whether it was declared sensitive, or is made from anything that is, or was when it was
   * stored.
   */
  public boolean isSensitive(Map<String, ResourceRecord> records) {
    return sensitive
        || value.isSensitive(
            reference -> {
              Set<String> stored =
                  Optional.ofNullable(records.get(reference.address()))
                      .map(record -> record.policy().sensitive())
                      .orElse(Set.of());
              return reference.steps().isEmpty()
                  ? !stored.isEmpty()
                  : stored.contains(reference.steps().get(0));
            });
  }

  /** Returns its value. */
  public Value evaluate(Scope scope) {
    return value.evaluate(scope, reference -> false);
  }
}
