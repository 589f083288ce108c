package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.gate.ChangeExplanation;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Imports an existing object into one resource's record. */
public final class Adoption {
  private final PassContext pass;
  private final ResourceType type;
  private final ChangePlanner planner;

  Adoption(PassContext pass) {
    this.pass = pass;
    type = pass.type;
    planner = new ChangePlanner(pass);
  }

  /**
   * Returns the record of an object that Terraform has stored, where its provider cannot be asked
   * about it yet. It is unconfirmed until it has matched its configuration.
   */
  public static ResourceRecord unchecked(
      String type, String provider, String version, Policy policy, StoredObject object) {
    return new ResourceRecord(
        type,
        new ResourceRecord.Origin(provider, version, Map.of(), "", ""),
        policy,
        Optional.of(object.marked(StoredObject.Mark.UNCONFIRMED, true)),
        Optional.empty(),
        List.of(),
        Optional.of(object),
        UUID.randomUUID().toString().replace("-", ""));
  }

  /** Returns the existing object with an import id, and changes nothing. */
  public Instance lookUp(String id) {
    Instance loaded = pass.lifecycle.load(ObjectIds.importRequest(type, id), pass.call);
    return pass.lifecycle
        .read(loaded, pass.call)
        .orElseThrow(() -> refusal("There is no object with the id " + id + "."));
  }

  /** Returns the existing object that Terraform has stored, and changes nothing. */
  public Instance lookUp(StoredObject stored) {
    // The identity is read from the provider. A stored one could have been forged to claim
    // another's object.
    Instance last = pass.open(stored);
    return pass.lifecycle
        .read(
            new Instance(type.name(), last.state(), last.privateData(), type.absent().identity()),
            pass.call)
        .orElseThrow(() -> refusal("The object of that Terraform state is not there."));
  }

  /**
   * Returns the object with an import id, or else the one that a create would make, if it exists.
   * It changes nothing.
   *
   * @throws Failure if it cannot tell
   */
  public Optional<Instance> search(Optional<String> id, DesiredState desired) {
    Optional<Request> request = id.map(given -> ObjectIds.importRequest(type, given));
    if (request.isEmpty()) {
      Instance planned = planner.step(desired, ReadResult.none(type)).planned();
      request =
          ObjectIds.identityOf(type, planned.state())
              .map(identity -> new Request(type.name(), identity));
      if (request.isEmpty()) {
        if (!type.can(ResourceType.Ability.FIND)) {
          throw refusal("Its arguments do not say which object it is, so it needs an import id.");
        }
        return pass.lifecycle
            .find(planned, pass.call)
            .flatMap(found -> pass.lifecycle.read(found, pass.call));
      }
    }
    try {
      return pass.lifecycle.read(pass.lifecycle.load(request.get(), pass.call), pass.call);
    } catch (Failure e) {
      if (e.effect() != Failure.Effect.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Returns whether an object is the current one. */
  public boolean isCurrent(Instance found) {
    return pass.record()
        .current()
        .map(pass::open)
        .filter(current -> ObjectIds.compare(type, current, found) != ObjectIds.Match.DIFFERENT)
        .isPresent();
  }

  /** Returns whether there is a current object that a read still finds. */
  public boolean isTaken() {
    if (pass.record().current().isEmpty()) {
      return false;
    }
    return planner.lookInRightSystem().seen().exists();
  }

  /**
   * Lets this pass read an object as the current one, without importing it or allowing any change
   * to it.
   */
  public void observe(Instance found) {
    pass.note(adopted(found));
  }

  /** Does what {@link #adopt} would, for the rest of this pass and without recording it. */
  public void assume(Instance found, Optional<DesiredState> desired) {
    pass.note(checked(withManagedKeys(found, desired), pass.record().policy(), desired));
  }

  /**
   * Takes over an existing object. This also settles a create whose outcome was unknown.
   *
   * @param desired what the object is to become; empty if it is only to be observed
   * @throws Held if it contradicts that, or another resource manages it
   */
  public void adopt(Instance found, Policy policy, Optional<DesiredState> desired) {
    ResourceRecord record = checked(withManagedKeys(found, desired), policy, desired);
    // Imports take turns, so that of two imports of one object the second finds it owned.
    synchronized (pass.provider) {
      new OwnerCheck(pass).checkUnowned(found);
      pass.claim(record, "imported");
    }
  }

  /**
   * Takes over an object that Terraform has managed, as it is stored. One that differs from its
   * configuration, or that cannot be found, is not refused, and stays unconfirmed.
   */
  public void takeOver(StoredObject stored, DesiredState desired) {
    Instance found = pass.open(stored);
    if (type.hasIdentity()) {
      new OwnerCheck(pass).checkUnowned(found);
    }
    ResourceRecord record =
        adopted(found)
            .withPolicy(desired.policy())
            .changingCurrent(object -> object.marked(StoredObject.Mark.TAINTED, stored.tainted()));
    try {
      if (pass.lifecycle.read(found, pass.call).isPresent()) {
        record = compare(record, found, desired).record();
      } else {
        // The object may be missing because the system or the directory is wrong, so neither is
        // recorded.
        record =
            record.withOrigin(
                new ResourceRecord.Origin(
                    pass.provider.name(), record.origin().providerVersion(), Map.of(), "", ""));
      }
    } catch (Failure cannotTell) {
      // The next pass compares them again, and reports what fails.
    }
    pass.claim(record, "imported");
  }

  /**
   * An import leaves a map empty if only its configured keys are managed. A read fills those keys
   * in, so that the ones which already match are not planned as changes.
   */
  private Instance withManagedKeys(Instance found, Optional<DesiredState> desired) {
    return desired
        .map(wanted -> ManagedKeys.claim(type.schema(), found.state(), wanted.config()))
        .filter(claimed -> !claimed.equals(found.state()))
        .flatMap(
            claimed ->
                pass.lifecycle.read(found.withState(claimed), pass.call.aside().inBatch(null)))
        .orElse(found);
  }

  /** Returns the record that holds an object, unless that contradicts the configuration. */
  private ResourceRecord checked(Instance found, Policy policy, Optional<DesiredState> desired) {
    // Ownership is checked first, since a contradiction would show the values of another tenant's
    // object.
    new OwnerCheck(pass).checkUnowned(found);
    ResourceRecord before = pass.record();
    ResourceRecord record = adopted(found).withPolicy(policy.after(before.policy()));
    // What an interrupted create made has the arguments that it was sent, whatever is wanted now.
    Optional<DesiredState> sent =
        before
            .intent()
            .map(
                intent ->
                    new DesiredState(
                        new Creation(pass)
                            .configOf(
                                intent,
                                desired.map(DesiredState::config).orElse(type.absent().state())),
                        policy,
                        List.of()));
    List<Comparison> comparisons =
        Stream.concat(sent.stream(), desired.stream())
            .map(wanted -> compare(record, found, wanted))
            .toList();
    for (Comparison comparison : comparisons) {
      if (comparison.contradiction().isEmpty()) {
        return comparison.record();
      }
    }
    if (comparisons.isEmpty()) {
      return record;
    }
    throw Held.unconditionally(
        Held.Reason.IMPORT_REFUSED,
        "The import is refused, since that is not the object that the configuration describes:"
            + " it would have to change "
            + comparisons.get(0).contradiction()
            + ", which would destroy or rename it. Correct the id, or write the object's"
            + " present value into the configuration.");
  }

  /**
   * The record of an imported object, confirmed if the object matches its configuration, and any
   * contradiction between the two.
   */
  private record Comparison(ResourceRecord record, String contradiction) {}

  private Comparison compare(ResourceRecord record, Instance found, DesiredState desired) {
    ResourceRecord before = pass.record();
    try {
      pass.note(record);
      ChangePlanner.Step step =
          planner.step(desired, new ReadResult(record.current(), found, found));
      Change change = step.change();
      return new Comparison(
          change.action() == Change.Action.NONE ? pass.settled(pass.record(), step) : pass.record(),
          new ChangeExplanation(change, pass.host, pass.call.secrets())
              .values(ImportMismatch.contradictions(type, change)));
    } finally {
      pass.note(before);
    }
  }

  private ResourceRecord adopted(Instance found) {
    if (isTaken()) {
      throw refusal(
          "This resource already manages an object. Remove that one from the state first, with loam"
              + " agent forget or loam k8s release.");
    }
    ResourceRecord record = pass.record();
    StoredObject object = StoredObject.of(type, found);
    // The imported object may be the deposed object of an unfinished replacement. It must then stop
    // being deposed, or it would be deleted.
    List<StoredObject> deposed =
        record.deposed().stream()
            .filter(
                old -> {
                  Instance seen = planner.read(old).seen();
                  return !seen.exists() || !isSame(seen, found);
                })
            .toList();
    // An object that Loam's own create made has no earlier state to be restored to.
    return pass.here(
        record
            .holding(
                Optional.of(object.marked(StoredObject.Mark.UNCONFIRMED, true)),
                Optional.empty(),
                deposed)
            .withOriginal(record.intent().isPresent() ? record.original() : Optional.of(object)),
        found.state(),
        "");
  }

  /**
   * An id may be unique only within a region, and an import may guess the arguments that it cannot
   * read. So two objects with no identity, the same id and other differences may or may not be one
   * object, and a person must decide.
   */
  private boolean isSame(Instance old, Instance found) {
    ObjectIds.Match match = ObjectIds.compare(type, old, found);
    // A result such as a timestamp may differ between two reads of one object.
    if (match == ObjectIds.Match.SAME
        || (match == ObjectIds.Match.UNKNOWN
            && ObjectIds.differences(type, old, found).stream()
                .allMatch(name -> type.schema().attribute(name).orElseThrow().isResult()))) {
      return true;
    }
    if (!ObjectIds.haveOtherIds(type, old, found)) {
      throw refusal(
          "This may be the very object that was to be replaced: no id tells them apart, though they"
              + " differ in "
              + String.join(", ", ObjectIds.differences(type, old, found))
              + ". If it is, say instead that the create made nothing (under the agent, with"
              + " resolve --not-created). If not, delete the old one by hand first.");
    }
    return false;
  }

  private Failure refusal(String why) {
    return Failure.of("Cannot import " + type.name(), why);
  }
}
