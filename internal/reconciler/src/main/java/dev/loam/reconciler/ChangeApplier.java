package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Makes a change. It writes to the state that the change has begun, and afterwards records the
 * outcome, even of a failure.
 */
final class ChangeApplier {
  private final PassContext pass;
  private final ResourceType type;
  private final Permit permit;

  ChangeApplier(PassContext pass, Permit permit) {
    this.pass = pass;
    this.permit = permit;
    type = pass.type;
  }

  Applied make(
      ChangePlanner.Step step, boolean createBeforeDestroy, UnaryOperator<ResourceRecord> settled) {
    Change change = step.change();
    if (change.action() == Change.Action.NONE) {
      return Applied.done(step.prior());
    }
    if (change.action() == Change.Action.UPDATE) {
      // A crash must not lose track of the keys that this is about to set.
      Instance claimed =
          step.prior()
              .withState(
                  ManagedKeys.claim(type.schema(), step.prior().state(), step.planned().state()));
      pass.note(pass.record().changingCurrent(object -> object.seenAs(type, claimed)));
      claim(change, "updating " + String.join(", ", change.attributes()));
      return send(step.prior(), step.planned(), step.config(), "update");
    }
    boolean depose = change.action() == Change.Action.REPLACE && createBeforeDestroy;
    if (change.action() == Change.Action.REPLACE && !depose) {
      deleteCurrent(change, step.prior());
    }
    return new Creation(pass).create(permit, step, depose, settled);
  }

  void deleteCurrent(Change change, Instance current) {
    if (current.exists()) {
      Instance planned = planDeletion(current);
      claim(change, "deleting");
      send(current, planned, planned.state(), "delete");
    } else {
      ResourceRecord record = pass.record();
      pass.save(record.holding(Optional.empty(), record.intent(), record.deposed()), "");
    }
  }

  Instance planDeletion(Instance object) {
    return pass.lifecycle.plan(object, type.absent().state(), pass.call).planned();
  }

  private void claim(Change change, String event) {
    pass.host.begins(change);
    pass.claim(
        pass.record().changingCurrent(object -> object.marked(StoredObject.Mark.CHANGING, true)),
        permit.audit(change, event));
  }

  /**
   * Sends an update or a delete of the current object, and records what is left however it ends.
   */
  private Applied send(Instance prior, Instance planned, Value config, String verb) {
    StoredObject claimed = pass.record().current().orElseThrow();
    Function<Instance, ResourceRecord> holding =
        instance ->
            pass.record()
                .withCurrent(
                    Optional.of(instance)
                        .filter(Instance::exists)
                        .map(left -> claimed.seenAs(type, left)));
    Applied applied =
        permit.apply(
            new ApplyRequest(
                prior,
                planned,
                config,
                pass.newKey(),
                (instance, complete) -> pass.save(holding.apply(instance), "")));
    boolean failed = applied.failure().isPresent();
    pass.save(
        holding
            .apply(failed && !applied.instance().exists() ? prior : applied.instance())
            .changingCurrent(object -> object.marked(StoredObject.Mark.CHANGING, false)),
        verb + (failed ? " failed" : "d"));
    return Creation.orThrow(applied);
  }
}
