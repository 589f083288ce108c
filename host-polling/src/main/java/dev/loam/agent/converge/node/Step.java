package dev.loam.agent.converge.node;

import dev.loam.agent.converge.work.Task;
import dev.loam.reconciler.change.ResourcePlan;
import java.util.ArrayList;
import java.util.List;

/**
 * One task of a cleared plan, or a place where many edges between such tasks meet. It runs once the
 * steps before it have ended.
 */
public final class Step {

  public final Task.Part kind;
  public final Node node;

  /** Whether there is a task to run. If not, the step ends as soon as it may start. */
  public final boolean hasTask;

  /** The plan that it is a part of, and whether a person has approved that. */
  public final ResourcePlan plan;

  public final boolean approved;

  public final boolean inEdit;

  public final List<Step> followers = new ArrayList<>(0);

  /** How many steps before it have yet to end. */
  public int waiting;

  boolean withdrawn;

  public Step(Task.Part kind, Node node, boolean hasTask) {
    this.kind = kind;
    this.node = node;
    this.hasTask = hasTask;
    plan = node.plan();
    approved = node.approved.isPresent();
    inEdit = node.proposal().filter(Proposal::inEdit).isPresent();
  }
}
