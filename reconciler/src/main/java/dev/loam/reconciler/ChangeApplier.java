package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes a change, claiming it first and recording what is left however it ends. */
final class ChangeApplier {
  private final PassContext pass;
  private final ResourceType type;
  private final Gate gate;

  ChangeApplier(PassContext pass) {
    this.pass = pass;
    type = pass.type;
    gate = new Gate(pass);
  }

  Applied make(
      ChangePlanner.Step step, boolean createBeforeDestroy, UnaryOperator<ResourceRecord> settled) {
    Change.Action action = step.change().action();
    if (action == Change.Action.NONE) {
      gate.check(step.change(), step.read(), step.config());
      return Applied.done(step.prior());
    }
    checkVacant(step);
    Gate.Permit permit = gate.admit(step.change(), step.read(), step.config());
    if (action == Change.Action.UPDATE) {
      // A crash must not lose track of the keys that this is about to set.
      Instance claimed =
          step.prior()
              .withState(
                  ManagedKeys.claim(type.schema(), step.prior().state(), step.planned().state()));
      pass.note(pass.record().changingCurrent(object -> object.seenAs(type, claimed)));
      claim(permit.audit("updating " + String.join(", ", step.change().attributes())));
      return send(permit, step.prior(), step.planned(), step.config(), "update");
    }
    boolean depose = action == Change.Action.REPLACE && createBeforeDestroy;
    if (action == Change.Action.REPLACE && !depose) {
      pass.host.beforeReplacing(step.change());
      deleteCurrent(permit, step.prior());
    }
    return new Creation(pass).create(permit, step, depose, settled);
  }

  /**
   * Holds a replacement before it has deleted anything, if its create would be held. A create that
   * was held so is not announced again while it still would be.
   */
  private void checkVacant(ChangePlanner.Step step) {
    Change.Action action = step.change().action();
    if (action == Change.Action.CREATE || action == Change.Action.RECREATE) {
      if (pass.host.wasHeld(Held.Reason.ALREADY_EXISTS)) {
        new Creation(pass).checkVacant(step.planned(), found -> true);
      }
    } else if (action == Change.Action.REPLACE) {
      new Creation(pass)
          .checkVacant(
              step.planned(),
              found ->
                  type.hasIdentity()
                      && ObjectIds.compare(type, found, step.prior()) == ObjectIds.Match.DIFFERENT);
    }
  }

  void deleteCurrent(Gate.Permit permit, Instance current) {
    if (current.exists()) {
      Instance planned = planDeletion(current);
      claim(permit.audit("deleting"));
      send(permit, current, planned, planned.state(), "delete");
    } else {
      ResourceRecord record = pass.record();
      pass.save(record.holding(Optional.empty(), record.intent(), record.deposed()), "");
    }
  }

  Instance planDeletion(Instance object) {
    return pass.lifecycle.plan(object, type.absent().state(), pass.call).planned();
  }

  private void claim(String event) {
    pass.claim(
        pass.record().changingCurrent(object -> object.marked(StoredObject.Mark.CHANGING, true)),
        event);
  }

  /**
   * Sends an update or a delete of the current object, and records what is left however it ends.
   */
  private Applied send(
      Gate.Permit permit, Instance prior, Instance planned, Value config, String verb) {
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
