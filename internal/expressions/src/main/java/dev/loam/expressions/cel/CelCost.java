package dev.loam.expressions.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.Collection;
import java.util.Set;

/** Stops an evaluation that is past the limits. CEL calls it with the value of each step. */
final class CelCost implements CelEvaluationListener {
  static final int MAX_STEPS = 10_000_000;
  static final int MAX_ELEMENTS = 1_000_000;
  static final int MAX_CHARACTERS = 8 << 20;

  /** CEL lets some operators absorb an exception, and this must get past them. */
  static final class Exceeded extends Error {
    private static final long serialVersionUID = 1;

    Exceeded(String limit) {
      super("it is past the limit of " + limit, null, false, false);
    }
  }

  private final Set<Long> sizes;
  private long steps;

  /**
   * Takes the ids of the arguments that say how long a list is to be, which must be checked before
   * it is made.
   */
  CelCost(Set<Long> sizes) {
    this.sizes = sizes;
  }

  @Override
  public void callback(CelExpr step, Object value) {
    // A call does work in step with the size of its result. The list that a macro builds up is not
    // copied.
    boolean makes =
        step.getKind() == CelExpr.ExprKind.Kind.CALL && step.call().target().isPresent();
    long elements =
        value instanceof Collection<?> list
            ? list.size()
            : value instanceof Long number && sizes.contains(step.id()) ? number : 0;
    long characters =
        value instanceof String text
            ? text.length()
            : value instanceof CelByteString bytes ? bytes.size() : 0;
    steps +=
        1
            + (makes || sizes.contains(step.id()) ? Math.max(0, elements) : 0)
            + (step.getKind() == CelExpr.ExprKind.Kind.CALL ? characters / 100 : 0);
    if (elements > MAX_ELEMENTS) {
      throw new Exceeded(MAX_ELEMENTS + " elements in a list");
    }
    if (characters > MAX_CHARACTERS) {
      throw new Exceeded((MAX_CHARACTERS >> 20) + " MiB in a string");
    }
    if (steps > MAX_STEPS) {
      throw new Exceeded(MAX_STEPS + " steps");
    }
  }
}
