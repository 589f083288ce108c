package dev.loam.agent.converge.edit;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.converge.node.Node;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.ResourcePlan;
import java.util.List;

/**
 * One cause that stops some plans until a person deals with it.
 *
 * @param covered the nodes that its approval covers, of which the first shows it
 * @param token is empty if no approval lifts it
 */
record Hold(Held.Reason reason, String why, List<Node> covered, String token) {
  /** Returns the hold of some nodes, whose token is made from their plans and a state's key. */
  static Hold approvable(Held.Reason reason, String why, List<Node> covered, String stateKey) {
    return new Hold(reason, why, covered, token(covered, stateKey));
  }

  private static String token(List<Node> covered, String stateKey) {
    return Digests.token(
        stateKey,
        covered.stream()
            .map(node -> node.address + " " + node.proposal().orElseThrow().digest())
            .sorted()
            .toList());
  }

  boolean isOfAnEdit() {
    return Approval.isTokenOfEdit(token);
  }

  Node shownBy() {
    return covered.get(0);
  }

  /** Returns the status of its first node. The message lists all that an approval would cover. */
  Status status() {
    String list =
        covered.stream().map(this::line).collect(joining("\n    ", "\n  This covers:\n    ", ""));
    return Status.of(
        Held.untilApproved(
            reason,
            (covered.size() == 1 && !isOfAnEdit()) || token.isEmpty() ? why : why + list,
            token));
  }

  private String line(Node node) {
    ResourcePlan plan =
        node.proposal()
            .orElseThrow()
            .shownWith(isOfAnEdit() ? List.of() : node.plan().objections());
    List<Objection> own =
        plan.objections().stream()
            // The only refusal that is left is of a name which these plans free.
            .filter(each -> each.kind() != Objection.Kind.REFUSAL && !why.contains(each.message()))
            .filter(each -> each.kind() != Objection.Kind.SHARED || each.reason() != reason)
            .toList();
    return node.address
        + ": "
        + (plan.changes().isEmpty()
            ? "no change"
            : plan.changes().stream().map(Hold::verb).collect(joining(", ")))
        + (own.isEmpty() ? "" : ". " + plan.withObjections(own).message());
  }

  private static String verb(Change step) {
    boolean loses = step.action() == Change.Action.UPDATE && step.isDestructive();
    return step.action().verb()
        + (step.action() == Change.Action.UPDATE
            ? " " + String.join(", ", step.attributes()) + (loses ? ", which loses data" : "")
            : "");
  }
}
