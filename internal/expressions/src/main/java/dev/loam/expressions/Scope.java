package dev.loam.expressions;

import dev.loam.expressions.eval.Budget;
import dev.loam.schema.Value;
import java.util.Set;

/** What references are evaluated against. */
public interface Scope {
  /** Serves an expression that has no references. */
  Scope NONE =
      new Scope() {
        @Override
        public Value valueOf(String address) {
          throw new IllegalStateException("it has no references");
        }

        @Override
        public void hide(Value secret) {}
      };

  /** Returns the whole value of a resource or a data source. */
  Value valueOf(String address);

  /**
   * Returns the attributes that hold a secret whatever the configuration now says, as one under
   * {@code ignore_changes} may.
   */
  default Set<String> sensitive(String address) {
    return Set.of();
  }

  /**
   * Is told what an expression has cost. It may refuse that, with an {@code
   * IllegalArgumentException}.
   */
  default void spent(Budget budget) {}

  /** Is told of each secret that an evaluation passes on. */
  void hide(Value secret);
}
