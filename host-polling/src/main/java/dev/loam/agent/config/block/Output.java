package dev.loam.agent.config.block;

import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.schema.Value;

/** A value that the configuration publishes. */
public final class Output {
  private final Expression value;
  private final boolean sensitive;

  public Output(Expression value, boolean sensitive) {
    this.value = value;
    this.sensitive = sensitive;
  }

  /**
   * Returns whether it was declared sensitive, or is made from anything that is, or was when it was
   * stored.
   */
  public boolean isSensitive(Scope scope) {
    return sensitive
        || value.isSensitive(
            reference -> reference.reachesAny(scope.sensitive(reference.address())));
  }

  /** Returns its value. */
  public Value evaluate(Scope scope) {
    return value.evaluate(scope, reference -> false);
  }
}
