package dev.loam.agent.converge.edit;

import dev.loam.agent.converge.node.Node;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.Approvals;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.ResourcePlan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The steps of the edit that nobody has approved yet. They have one token, which is the same in the
 * plan of a pull request as in the agent that gets its configuration.
 */
final class Review {
  private final Approvals approvals;
  private final List<Node> waiting;
  private final String token;

  /** Takes the nodes whose plans could go ahead, in the order of their addresses. */
  Review(Approvals approvals, List<Node> planned) {
    this.approvals = approvals;
    waiting =
        planned.stream()
            .filter(
                node ->
                    node.proposal().orElseThrow().needsReview()
                        && !approvals.cover(node.address, steps(node)))
            .toList();
    token =
        waiting.isEmpty()
            ? ""
            : Approval.tokenOfEdit(
                approvals.key(),
                waiting.stream()
                    .map(
                        node ->
                            String.join(
                                " ",
                                node.address,
                                approvals.lastUsedFor(node.address),
                                steps(node).digest(),
                                node.proposal().orElseThrow().novelty().unknowns()))
                    .toList());
  }

  /** The gate's objections are left out, since each has a hold of its own. */
  private static ResourcePlan steps(Node node) {
    return node.proposal().orElseThrow().shownWith(List.of());
  }

  List<Node> waiting() {
    return waiting;
  }

  String token() {
    return token;
  }

  /** Uses the edit's approval if there is one, and otherwise returns its hold. */
  Optional<Hold> hold() {
    if (waiting.isEmpty()) {
      return Optional.empty();
    }

    if (approvals.of(token).isEmpty()) {
      return Optional.of(
          new Hold(
              Held.Reason.NEEDS_APPROVAL,
              "This edit waits for approval. The plan command shows its values.",
              waiting,
              token));
    }
    approvals.use(
        token, waiting.stream().collect(Collectors.toMap(node -> node.address, Review::steps)));
    return Optional.empty();
  }
}
