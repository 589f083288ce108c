package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.ChangeExplanation;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Permission to make the steps of one plan. It has the only call to {@link
 * dev.loam.engine.lifecycle.Lifecycle#apply}, so nothing changes without a verdict.
 */
final class Permit {
  private final PassContext pass;
  private final boolean approved;

  private Permit(PassContext pass, boolean approved) {
    this.pass = pass;
    this.approved = approved;
  }

  /**
   * Asks the host whether a plan's steps are to be made now.
   *
   * @throws dev.loam.reconciler.change.Held if they are, and an objection to them stands
   */
  static Optional<Permit> ask(PassContext pass, ResourcePlan plan) {
    Supplier<String> token = () -> pass.token(plan.digest());
    ReconcileHost.Decision decision = pass.host.decide(plan, token);
    if (decision == ReconcileHost.Decision.NOT_NOW) {
      return Optional.empty();
    }
    boolean approved = decision == ReconcileHost.Decision.APPROVED;
    if (plan.isRefused() || !(approved || plan.objections().isEmpty())) {
      // The token is salted with the record's key, so the record of a held resource is stored even
      // before it has an object.
      if (!pass.isStored()) {
        pass.save(pass.record(), "");
      }
      throw plan.hold(token.get());
    }
    return Optional.of(new Permit(pass, approved));
  }

  /** Returns the audit log's words for a part of a step, with its causes if it destroys. */
  String audit(Change step, String part) {
    return step.isDestructive() || approved
        ? part
            + ", "
            + new ChangeExplanation(step, pass.host, pass.call.secrets()).forAudit()
            + (approved ? ", and approved" : "")
        : part;
  }

  Applied apply(ApplyRequest request) {
    return pass.lifecycle.apply(request, pass.call);
  }
}
