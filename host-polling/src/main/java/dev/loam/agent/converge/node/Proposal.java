package dev.loam.agent.converge.node;

import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import java.time.Instant;
import java.util.List;

/**
 * What a pass has planned for a node, and left for the {@code Judge} to clear.
 *
 * @param digest is that of the plan
 * @param inEdit whether the edit calls for it, and not drift or a renewal alone
 * @param followsANewObject whether it, or something that it depends on, gets another object
 * @param at when the pass began
 */
public record Proposal(
    ResourcePlan plan, String digest, boolean inEdit, boolean followsANewObject, Instant at) {
  /**
   * Returns the proposal of a node whose prerequisites have theirs.
   *
   * @param edited whether its own configuration differs from what was last applied
   */
  public static Proposal of(Node node, ResourcePlan plan, boolean edited, Instant at) {
    List<Proposal> inputs =
        node.prerequisites.stream().flatMap(other -> other.proposal().stream()).toList();
    // If a dependency gets a new object, that is taken as the reason for this change.
    List<Proposal> renewed = inputs.stream().filter(Proposal::followsANewObject).toList();
    boolean followsTheEdit =
        (renewed.isEmpty() ? inputs : renewed).stream().anyMatch(Proposal::inEdit)
            && (!plan.isDestructive() || plan.isAskedFor());
    return new Proposal(
        plan,
        plan.digest(),
        edited || followsTheEdit,
        !renewed.isEmpty() || plan.has(Change.Action.REPLACE, Change.Action.RECREATE),
        at);
  }

  Proposal with(ResourcePlan other) {
    return new Proposal(other, other.digest(), inEdit, followsANewObject, at);
  }
}
