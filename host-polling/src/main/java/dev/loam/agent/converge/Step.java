package dev.loam.agent.converge;

import dev.loam.reconciler.ResourcePlan;
import java.util.ArrayList;
import java.util.List;

/**
 * One task of a cleared plan, or a place where many edges between such tasks meet. It runs once the
 * steps before it have ended.
 */
final class Step {

  final Task.Part kind;
  final Node node;

  /** Whether there is a task to run. If not, the step ends as soon as it may start. */
  final boolean hasTask;

  /** The plan that it is a part of, and whether a person has approved that. */
  final ResourcePlan plan;

  final boolean approved;

  final List<Step> followers = new ArrayList<>(0);

  /** How many steps before it have yet to end. */
  int waiting;

  boolean withdrawn;

  Step(Task.Part kind, Node node, boolean hasTask) {
    this.kind = kind;
    this.node = node;
    this.hasTask = hasTask;
    plan = node.plan();
    approved = node.approved.isPresent();
  }
}
