package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Meaning;
import dev.loam.engine.redaction.Redactor;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes over an existing object for one resource, and tells it from those that the record has. */
public final class Adoption {
  private final Ledger ledger;
  private final ResourceType type;
  private final Proposal proposal;

  Adoption(Ledger ledger) {
    this.ledger = ledger;
    type = ledger.type;
    proposal = new Proposal(ledger);
  }

  /** Returns the existing object with an import id, and changes nothing. */
  public Instance lookUp(String id) {
    Instance loaded = ledger.lifecycle.load(new Request(type.name(), Value.of(id)), ledger.call);
    return ledger
        .lifecycle
        .read(loaded, ledger.call)
        .orElseThrow(() -> refusal("There is no object with the id " + id + "."));
  }

  /** Returns whether an object is the current one. */
  public boolean isCurrent(Instance found) {
    return ledger
        .record()
        .current()
        .map(ledger::open)
        .filter(
            current ->
                Identities.same(type, current, found)
                    .or(() -> Identities.sameId(current, found))
                    .orElseGet(() -> current.state().equals(found.state())))
        .isPresent();
  }

  /** Returns whether there is a current object that a read still finds. */
  public boolean isTaken() {
    if (ledger.record().current().isEmpty()) {
      return false;
    }
    new Gate(ledger).checkProvider();
    return proposal.look().seen().exists();
  }

  /** Treats an object as the current one for the rest of this pass, and never as one to change. */
  public void observe(Instance found) {
    ledger.note(adopted(found));
  }

  /** Does what {@link #adopt} would, for the rest of this pass and without recording it. */
  public void assume(Instance found, Optional<Desired> desired) {
    ledger.note(checked(found, ledger.record().policy(), desired));
  }

  /**
   * Takes over an existing object. This also settles a create whose outcome was unknown.
   *
   * @param desired what the object is to become; empty if it is only to be observed
   * @throws Held if it contradicts that, or another resource manages it
   */
  public void adopt(Instance found, Policy policy, Optional<Desired> desired) {
    ResourceRecord record = checked(found, policy, desired);
    // Of two imports of one object, the second must see the first.
    synchronized (ledger.provider) {
      new Rivals(ledger).checkUnowned(found);
      ledger.claim(record, "imported");
    }
  }

  /**
   * Takes over an object that Terraform has managed, as it is stored. One that differs from its
   * configuration is not refused, and stays unconfirmed.
   */
  public void takeOver(StoredObject stored, Desired desired) {
    Instance found = ledger.open(stored);
    if (type.hasIdentity()) {
      new Rivals(ledger).checkUnowned(found);
    }
    ResourceRecord record =
        adopted(found)
            .withPolicy(desired.policy())
            .changingCurrent(object -> object.marked(StoredObject.Mark.TAINTED, stored.tainted()));
    try {
      record = compare(record, found, desired).record();
    } catch (Failure cannotTell) {
      // The next pass compares them again, and reports what fails.
    }
    ledger.claim(record, "imported");
  }

  /** Returns the record that holds an object, unless that contradicts the configuration. */
  private ResourceRecord checked(Instance found, Policy policy, Optional<Desired> desired) {
    // First, since a contradiction would show the values of what another tenant may own.
    new Rivals(ledger).checkUnowned(found);
    ResourceRecord before = ledger.record();
    ResourceRecord record = adopted(found).withPolicy(policy.after(before.policy()));
    // What an interrupted create made has the arguments that it was sent, whatever is wanted now.
    Optional<Desired> sent =
        before
            .intent()
            .map(
                intent ->
                    new Desired(
                        new Creation(ledger)
                            .configOf(
                                intent, desired.map(Desired::config).orElse(type.absent().state())),
                        policy,
                        List.of(),
                        false));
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
    throw Held.firmly(
        Held.Reason.IMPORT_REFUSED,
        Redactor.redact(
            "The import is refused, since that is not the object that the configuration describes:"
                + " it would have to change "
                + comparisons.get(0).contradiction()
                + ", which would destroy or rename it. Correct the id, or write the object's"
                + " present value into the configuration.",
            ledger.call.secrets()));
  }

  /**
   * A record that is confirmed if its object matches, and how the object contradicts, if it does.
   */
  private record Comparison(ResourceRecord record, String contradiction) {}

  private Comparison compare(ResourceRecord record, Instance found, Desired desired) {
    ResourceRecord before = ledger.record();
    try {
      ledger.note(record);
      Proposal.Step step = proposal.step(desired, new Sighting(record.current(), found, found));
      Change change = step.change();
      return new Comparison(
          change.action() == Change.Action.NONE
              ? ledger.settled(ledger.record(), step)
              : ledger.record(),
          new Explanation(change, ledger.host).values(Mismatch.contradictions(type, change)));
    } finally {
      ledger.note(before);
    }
  }

  private ResourceRecord adopted(Instance found) {
    if (isTaken()) {
      throw refusal("This resource already manages an object. Forget that one first.");
    }
    ResourceRecord record = ledger.record();
    StoredObject object = StoredObject.of(type, found);
    // The old half of an unfinished replacement may be what is adopted, and must then not be
    // deleted as old.
    List<StoredObject> deposed =
        record.deposed().stream()
            .filter(
                old -> {
                  Instance seen = proposal.read(old).seen();
                  return !seen.exists() || !isSame(seen, found);
                })
            .toList();
    // What our own create made was not found that way, so there is nothing to restore it to.
    return ledger.here(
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
   * read. So where there is no identity and no id differs, but something else does, only a person
   * can tell.
   */
  private boolean isSame(Instance old, Instance found) {
    Optional<Boolean> known =
        Identities.same(type, old, found)
            .or(() -> Identities.sameId(old, found).filter(same -> !same));
    if (known.isPresent()) {
      return known.get();
    }
    List<String> differences =
        type.schema().attributes().stream()
            .filter(attribute -> !attribute.isResult() || Identities.sameId(old, found).isEmpty())
            .filter(
                attribute ->
                    !Meaning.same(
                        attribute,
                        old.state().get(attribute.name()),
                        found.state().get(attribute.name())))
            .map(Attribute::name)
            .toList();
    if (!differences.isEmpty()) {
      throw refusal(
          "This may be the very object that was to be replaced: no id tells them apart, though they"
              + " differ in "
              + String.join(", ", differences)
              + ". If it is, say instead that the create made nothing. If not, delete the old one"
              + " by hand first.");
    }
    return true;
  }

  private Failure refusal(String why) {
    return Failure.of("Cannot import " + type.name(), why);
  }
}
