package dev.loam.agent.converge.work;

import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * What one plan or apply covers, and how.
 *
 * @param targets the only addresses to work on, with what they need; all if empty
 * @param refresh whether objects are read first
 * @param review is present if a person reads the plan before it is applied
 * @param manual whether each edit waits for approval
 */
public record PlanOptions(
    boolean destroy,
    List<String> targets,
    boolean refresh,
    Optional<Review> review,
    boolean manual) {

  /** Makes those of one plan or apply. */
  public PlanOptions(boolean destroy, List<String> targets, boolean refresh) {
    this(destroy, targets, refresh, Optional.empty(), false);
  }

  /** Converges everything. */
  public static final PlanOptions ALL = new PlanOptions(false, List.of(), true);

  /** Repairs drift, and applies each edit once it is approved. */
  public static final PlanOptions MANUAL =
      new PlanOptions(false, List.of(), true, Optional.empty(), true);

  /** Removes everything. */
  public static final PlanOptions DESTROY = new PlanOptions(true, List.of(), true);

  /**
   * What a person has seen of a plan. Those steps do not count against the limit on removals.
   *
   * @param shown says whether that includes a step at an address
   * @param isSaved whether it is a saved plan, which asks for what it shows and allows nothing else
   */
  public record Review(BiPredicate<String, Change> shown, boolean isSaved) {}

  /** Returns these with a review. */
  public PlanOptions reviewed(BiPredicate<String, Change> shown, boolean isSaved) {
    return new PlanOptions(
        destroy, targets, refresh, Optional.of(new Review(shown, isSaved)), manual);
  }

  public boolean isSaved() {
    return review.filter(Review::isSaved).isPresent();
  }

  public boolean hasShown(String address, ResourcePlan plan) {
    return review
        .filter(seen -> plan.changes().stream().allMatch(step -> seen.shown().test(address, step)))
        .isPresent();
  }
}
