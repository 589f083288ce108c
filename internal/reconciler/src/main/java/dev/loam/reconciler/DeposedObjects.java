package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.util.ArrayList;
import java.util.List;

/** Deletes the deposed objects that replacements have left, and never the current one with them. */
final class DeposedObjects {
  private record Step(StoredObject stored, Instance seen, Change change) {}

  private final PassContext pass;
  private final ChangePlanner planner;
  private final Instance current;
  private final List<Step> steps = new ArrayList<>();
  private ResourcePlan plan = ResourcePlan.EMPTY;

  /**
   * Reads each deposed object, and plans its deletion.
   *
   * @param current what has taken their place and is to stay, or else absent
   */
  DeposedObjects(PassContext pass, Instance current) {
    this.pass = pass;
    this.current = current;
    planner = new ChangePlanner(pass);
    for (StoredObject old : pass.record().deposed()) {
      ReadResult read = planner.read(old);
      ObjectIds.Match match =
          current.exists() && read.seen().exists() ? compare(read) : ObjectIds.Match.DIFFERENT;
      boolean destroys = read.seen().exists() && match != ObjectIds.Match.SAME;
      Change change = planner.removal(Change.Action.RETIRE, read.seen(), destroys);
      steps.add(new Step(old, read.seen(), change));
      plan =
          plan.and(
              new EvidenceCollector(pass, change, read)
                  .addIf(match == ObjectIds.Match.UNKNOWN, Evidence.Fact.MAY_BE_CURRENT)
                  .judge());
    }
  }

  /**
   * If the create reused the old object, the deposed and the current object are the same, and must
   * not be deleted.
   */
  private ObjectIds.Match compare(ReadResult old) {
    boolean lostItsIdentity = old.seen().identity().isNull() && old.last().identity().isPresent();
    return ObjectIds.compare(pass.type, lostItsIdentity ? old.last() : old.seen(), current);
  }

  ResourcePlan plan() {
    return plan;
  }

  void delete(Permit permit) {
    for (Step step : steps) {
      if (!step.change().isDestructive()) {
        forget(
            step,
            step.seen().exists()
                ? "a deposed object is the new object, and stays"
                : "a deposed object is gone");
        continue;
      }
      Instance planned = new ChangeApplier(pass, permit).planDeletion(step.seen());
      pass.claim(pass.record(), permit.audit(step.change(), "deleting a deposed object"));
      Creation.orThrow(
          permit.apply(
              new ApplyRequest(
                  step.seen(),
                  planned,
                  planned.state(),
                  pass.newKey(),
                  (instance, complete) -> {})));
      if (current.exists() && !planner.look().seen().exists()) {
        forget(step, "deleting a deposed object deleted the new object too");
        throw Failure.of(
            "The new object is gone",
            "Deleting its deposed object deleted the new object too, so they were one."
                + " The next pass makes it again. Do not create the replacement first for this"
                + " resource: its objects cannot exist side by side.");
      }
      forget(step, "a deposed object is gone");
    }
  }

  private void forget(Step step, String event) {
    ResourceRecord record = pass.record();
    pass.save(
        record.holding(
            record.current(),
            record.intent(),
            record.deposed().stream().filter(other -> !other.equals(step.stored())).toList()),
        event);
  }
}
