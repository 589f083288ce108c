package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Value;

/** Deletes the deposed objects that replacements have left, and never the current one with them. */
final class DeposedObjects {
  private final PassContext pass;
  private final ResourceType type;
  private final Gate gate;
  private final ChangePlanner planner;

  DeposedObjects(PassContext pass) {
    this.pass = pass;
    type = pass.type;
    gate = new Gate(pass);
    planner = new ChangePlanner(pass);
  }

  /** Returns the change that deletes a deposed object with this state. */
  Change change(Value state) {
    return planner.whole(
        Change.Action.RETIRE, Cause.UNFINISHED_CHANGE, state, type.absent().state(), "");
  }

  /**
   * Deletes each deposed object.
   *
   * @param current what has taken their place and is to stay, or else absent
   */
  void deleteAll(Instance current) {
    for (StoredObject old : pass.record().deposed()) {
      ReadResult read = planner.read(old);
      boolean isOne = current.exists() && read.seen().exists() && isSameObject(read, current);
      if (isOne) {
        forget(old, "a deposed object is the new object, and stays");
        continue;
      }
      Instance seen = read.seen();
      Gate.Permit permit = gate.admit(change(seen.state()), read, type.absent().state());
      if (seen.exists()) {
        Instance planned = new ChangeApplier(pass).planDeletion(seen);
        pass.claim(pass.record(), permit.audit("deleting a deposed object"));
        Creation.orThrow(
            permit.apply(
                new ApplyRequest(
                    seen, planned, planned.state(), pass.newKey(), (instance, complete) -> {})));
      }
      boolean tookBoth = seen.exists() && current.exists() && !planner.look().seen().exists();
      forget(
          old,
          tookBoth
              ? "deleting a deposed object deleted the new object too"
              : "a deposed object is gone");
      if (tookBoth) {
        throw Failure.of(
            "The new object is gone",
            "Deleting its deposed object deleted the new object too, so they were one."
                + " The next pass makes it again. Do not create the replacement first for this"
                + " resource: its objects cannot exist side by side.");
      }
    }
  }

  /** A create that took over the old object's name has made them one. */
  private boolean isSameObject(ReadResult old, Instance current) {
    Instance identified =
        old.seen().identity().isNull() && old.last().identity().isPresent()
            ? old.last()
            : old.seen();
    ObjectIds.Match match = ObjectIds.compare(type, identified, current);
    if (match != ObjectIds.Match.SAME_KEY) {
      // With no id, equal states may still be two objects that private state tells apart.
      return match == ObjectIds.Match.SAME
          && (ObjectIds.key(type, current).isPresent()
              || old.seen().privateData().equals(current.privateData()));
    }
    pass.requireApproval(
        Held.Reason.NEEDS_APPROVAL,
        old.stored().orElseThrow().state(),
        () ->
            "Its deposed object has the same id as the new object, so deleting it may"
                + " delete both. Approve if they are two objects. "
                + pass.host.howToRelease());
    return false;
  }

  private void forget(StoredObject old, String event) {
    ResourceRecord record = pass.record();
    pass.save(
        record.holding(
            record.current(),
            record.intent(),
            record.deposed().stream().filter(other -> !other.equals(old)).toList()),
        event);
  }
}
