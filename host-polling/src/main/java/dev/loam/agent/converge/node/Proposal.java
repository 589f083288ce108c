package dev.loam.agent.converge.node;

import dev.loam.agent.converge.work.Novelty;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.ResourcePlan;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a pass has planned for a node, and left for the {@code Judge} to clear.
 *
 * @param digest is that of the plan
 * @param inEdit whether the edit calls for it, and not drift or a renewal alone
 * @param followsANewObject whether it, or something that it depends on, gets another object
 * @param isNew whether it has values that have not been applied before, other than through a drift
 *     repair
 * @param at when the pass began
 */
public record Proposal(
    ResourcePlan plan,
    String digest,
    boolean inEdit,
    boolean followsANewObject,
    boolean isNew,
    Novelty novelty,
    Instant at) {
  /**
   * Returns the proposal of a node whose prerequisites have theirs.
   *
   * @param edited whether its own configuration differs from what was last applied
   */
  public static Proposal of(
      Node node, ResourcePlan plan, boolean edited, Novelty novelty, Instant at) {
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
        novelty.source() == Novelty.Source.ITSELF
            || (novelty.source() == Novelty.Source.PLANNED_INPUTS
                && inputs.stream().anyMatch(Proposal::isNew)),
        novelty,
        at);
  }

  Proposal with(ResourcePlan other) {
    return new Proposal(other, other.digest(), inEdit, followsANewObject, isNew, novelty, at);
  }

  /**
   * Returns whether it waits under manual approval. Deleting a deposed object only ends a change
   * that was approved.
   */
  public boolean needsReview() {
    return !novelty.loosens().isEmpty()
        || (isNew
            && plan.changes().stream().anyMatch(step -> step.action() != Change.Action.RETIRE));
  }

  /**
   * Returns its steps with some objections, and with one more if it loosens the lifecycle. An
   * approval covers that.
   */
  public ResourcePlan shownWith(List<Objection> objections) {
    return plan.withObjections(
        Stream.concat(
                objections.stream(),
                novelty.loosens().stream()
                    .map(
                        change ->
                            new Objection(
                                Held.Reason.NEEDS_APPROVAL,
                                Objection.Kind.OWN,
                                change,
                                "It sets " + change + ".")))
            .toList());
  }
}
