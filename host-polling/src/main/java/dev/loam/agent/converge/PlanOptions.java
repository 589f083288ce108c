package dev.loam.agent.converge;

import dev.loam.reconciler.Change;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * What one plan or apply covers, and how.
 *
 * @param targets the only addresses to work on, with what they need; all if empty
 * @param refresh whether objects are read first
 * @param review is present if a person reads the plan first, and then throws for a change that was
 *     not in it
 */
public record PlanOptions(
    boolean destroy,
    List<String> targets,
    boolean refresh,
    Optional<BiConsumer<String, Change>> review) {
  /** Converges everything. */
  public static final PlanOptions ALL = new PlanOptions(false, List.of(), true, Optional.empty());

  /** Removes everything. */
  public static final PlanOptions DESTROY =
      new PlanOptions(true, List.of(), true, Optional.empty());

  /** Returns these with a review. */
  public PlanOptions reviewedBy(BiConsumer<String, Change> check) {
    return new PlanOptions(destroy, targets, refresh, Optional.of(check));
  }
}
