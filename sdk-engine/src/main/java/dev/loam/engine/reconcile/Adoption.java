package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Meaning;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;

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
                    .or(() -> sameId(current, found))
                    .orElseGet(() -> current.state().equals(found.state())))
        .isPresent();
  }

  /** Returns whether there is a current object that a read still finds. */
  public boolean isTaken() {
    if (ledger.record().current().isEmpty()) {
      return false;
    }
    new Safeguards(ledger).checkProvider();
    return proposal.look().exists();
  }

  /** Treats an object as the current one for the rest of this pass, without recording it. */
  public void assume(Instance found) {
    ledger.note(adopted(found));
  }

  /** Takes over an existing object. This also settles a create whose outcome was unknown. */
  public void adopt(Instance found, Policy policy, boolean tainted) {
    ResourceRecord record = adopted(found).withPolicy(policy);
    ledger.claim(tainted ? record.tainted() : record, "imported");
  }

  private ResourceRecord adopted(Instance found) {
    if (isTaken()) {
      throw refusal("This resource already manages an object. Forget that one first.");
    }
    ResourceRecord record = ledger.record();
    Optional<StoredObject> object = Optional.of(ledger.store(found, false, Optional.empty()));
    // The old half of an unfinished replacement may be what is adopted, and must then not be
    // deleted as old.
    List<StoredObject> deposed =
        record.deposed().stream()
            .filter(old -> proposal.read(old).filter(seen -> isSame(seen, found)).isEmpty())
            .toList();
    // What our own create made was not found that way, so there is nothing to restore it to.
    return ledger.here(
        record
            .holding(object, Optional.empty(), deposed)
            .withOriginal(record.intent().isPresent() ? record.original() : object),
        ledger.lifecycle.schema().version(),
        "");
  }

  /**
   * An id may be unique only within a region, and an import may guess the arguments that it cannot
   * read. So where there is no identity and no id differs, but something else does, only a person
   * can tell.
   */
  private boolean isSame(Instance old, Instance found) {
    Optional<Boolean> known =
        Identities.same(type, old, found).or(() -> sameId(old, found).filter(same -> !same));
    if (known.isPresent()) {
      return known.get();
    }
    List<String> differences =
        type.schema().attributes().stream()
            .filter(attribute -> !attribute.isResult() || sameId(old, found).isEmpty())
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

  private static Optional<Boolean> sameId(Instance one, Instance other) {
    return Optional.of(one.state().get("id"))
        .filter(Value::isPresent)
        .map(other.state().get("id")::equals);
  }

  private Failure refusal(String why) {
    return Failure.of("Cannot import " + type.name(), why);
  }
}
