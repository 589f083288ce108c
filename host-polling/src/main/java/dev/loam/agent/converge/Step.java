package dev.loam.agent.converge;

import dev.loam.reconciler.ResourcePlan;
import java.util.ArrayList;
import java.util.List;

/**
 * One task of a cleared plan, or a place where many edges between such tasks meet. It runs once the
 * steps before it have ended.
 */
final class Step {
  /** The parts of a node's plan, in their order. */
  enum Kind {
    /** Deletes the object of a removed resource, or the one that a replacement destroys first. */
    DELETE_FIRST,
    /** Creates or updates the object, or reads a data source. */
    APPLY,
    /** Deletes what had to outlive the changes of its users, such as a deposed object. */
    DELETE_LAST
  }

  final Kind kind;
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

  Step(Kind kind, Node node, boolean hasTask) {
    this.kind = kind;
    this.node = node;
    this.hasTask = hasTask;
    plan = node.plan();
    approved = node.approved.isPresent();
  }
}
