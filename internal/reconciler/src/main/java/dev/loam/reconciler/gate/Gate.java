package dev.loam.reconciler.gate;

import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.gate.Evidence.Fact;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The safety rules, as a pure function from a step and its evidence to the objections against it.
 * No step goes ahead unless this is the right system and the state is current. A destructive one
 * also needs the object to be ours, and someone to have asked for it.
 */
public final class Gate {
  public static final String TAKEN =
      "Such an object exists already. Import it, or change the configuration so that it names"
          + " another.";

  /** In the order in which a message gives their objections. */
  private static final List<Function<Gate, Stream<Objection>>> RULES =
      List.of(
          Gate::policyDoesNotDeny,
          Gate::providerIsNotOlder,
          Gate::systemIsRight,
          Gate::stateIsCurrent,
          Gate::protectionHolds,
          Gate::nameIsFree,
          Gate::nobodyElseIsAtWork,
          Gate::objectIsOurs,
          Gate::harmIsAskedFor,
          Gate::policyDoesNotHold);

  private final Change step;
  private final Evidence evidence;
  private final Wording host;
  private final ChangeExplanation words;

  private Gate(Change step, Evidence evidence, Wording host) {
    this.step = step;
    this.evidence = evidence;
    this.host = host;
    words = new ChangeExplanation(step, host, evidence.secrets);
  }

  /** Returns the verdict on a step: every objection to it, or none. */
  public static List<Objection> judge(Change step, Evidence evidence, Wording host) {
    Gate gate = new Gate(step, evidence, host);
    List<Objection> objections = RULES.stream().flatMap(rule -> rule.apply(gate)).toList();
    // Whoever approves an objection has seen the step, so it needs no second approval.
    return objections.isEmpty() ? gate.userApprovesEachChange().toList() : objections;
  }

  private Stream<Objection> policyDoesNotDeny() {
    return evidence.breaches.stream()
        .filter(breach -> breach.stops() && breach.severity() == Breach.Severity.DENY)
        .map(
            breach ->
                new Objection(
                    Held.Reason.DENIED_BY_POLICY,
                    Objection.Kind.REFUSAL,
                    "denied by " + breach.rule(),
                    breach.message()));
  }

  private Stream<Objection> policyDoesNotHold() {
    boolean destroysFirst =
        step.action() == Change.Action.REPLACE && !evidence.has(Fact.CREATES_FIRST);
    return evidence.breaches.stream()
        .filter(
            breach ->
                breach.stops()
                    ? breach.severity() == Breach.Severity.HOLD
                    : breach.isPending() && destroysFirst)
        .map(
            breach ->
                own(
                    Held.Reason.HELD_BY_POLICY,
                    breach.kind() + breach.action() + breach.rule(),
                    breach.message()
                        + (breach.stops()
                            ? ""
                            : " The old object would be destroyed first, and the new one might then"
                                + " be refused. Apply what it depends on first, or approve.")));
  }

  private Stream<Objection> providerIsNotOlder() {
    return shared(
        Fact.OLDER_PROVIDER,
        Held.Reason.PROVIDER_DOWNGRADED,
        ". Go back to that version, or approve to go on with this one.");
  }

  private Stream<Objection> systemIsRight() {
    return Stream.concat(
        shared(
            Fact.OTHER_TARGET,
            Held.Reason.TARGET_CHANGED,
            ". Change that back. Or approve to go on in this system, and leave the old objects"
                + " unmanaged."),
        shared(
            Fact.MANY_GONE,
            Held.Reason.MASS_DISAPPEARANCE,
            ". This may be the wrong system, so nothing is changed in it. Check the provider's"
                + " account and endpoint, or approve to go on there."));
  }

  private Stream<Objection> stateIsCurrent() {
    return when(
        evidence.has(Fact.STATE_RESTORED) && step.action() != Change.Action.NONE,
        () ->
            new Objection(
                Held.Reason.NEEDS_APPROVAL,
                Objection.Kind.SHARED,
                "restored",
                "The state was restored from a backup, which knows nothing of what was created or"
                    + " rotated since. Import or correct those objects first, or approve."));
  }

  private Stream<Objection> protectionHolds() {
    if (!evidence.has(Fact.PROTECTED)) {
      return Stream.empty();
    }
    if (step.isDestructive()) {
      return Stream.of(
          refusal(
              Held.Reason.PROTECTED,
              words.whatAndWhy()
                  + " But it is protected. To allow it, first turn off prevent_destroy"
                  + " (preventDestroy in Kubernetes)."
                  + (step.action() == Change.Action.DELETE
                      ? " If you removed it from the configuration, put it back to do that."
                      : "")));
    }
    return when(
        step.action() == Change.Action.RECREATE,
        () ->
            own(
                Held.Reason.PROTECTED,
                "",
                "It is protected, and it is gone: it was deleted outside Loam. Restore it, or"
                    + " approve to make a new, empty one."));
  }

  private Stream<Objection> nameIsFree() {
    return when(
        evidence.has(Fact.NAME_TAKEN),
        () ->
            refusal(
                Held.Reason.ALREADY_EXISTS,
                evidence.has(Fact.CREATES_FIRST)
                    ? TAKEN
                        + " If that is its own old object, turn off create_before_destroy, here and"
                        + " in all that depends on it (CreateFirst in Kubernetes)."
                    : TAKEN));
  }

  private Stream<Objection> nobodyElseIsAtWork() {
    return own(
        Fact.STILL_RUNNING,
        Held.Reason.NEEDS_APPROVAL,
        how -> "It is half " + how + ", and the process that began it may only be slow.");
  }

  private Stream<Objection> objectIsOurs() {
    return Stream.of(
            own(
                Fact.OTHER_OWNER,
                Held.Reason.OWNED_BY_ANOTHER,
                why ->
                    words.whatAndWhy()
                        + " But "
                        + why
                        + ". "
                        + host.howToRelease()
                        + " Or approve to destroy it all the same."),
            own(
                Fact.MAY_BE_CURRENT,
                Held.Reason.NEEDS_APPROVAL,
                any ->
                    "Its deposed object has the same id as the new object, so deleting it may"
                        + " delete both. Approve if they are two objects. "
                        + host.howToRelease()),
            own(Fact.NEVER_MATCHED, Held.Reason.UNCONFIRMED, this::neverMatched))
        .flatMap(objections -> objections);
  }

  private String neverMatched(String differences) {
    if (step.action() == Change.Action.RECREATE) {
      return "It was imported, and its object cannot be found. Check the provider's settings and"
          + " the directory that Loam runs in, or approve to create a new object.";
    }
    return (step.isDestructive()
            ? words.whatAndWhy()
            : "Its update would change " + differences + ".")
        + " It was imported, and has not matched its configuration since, so it may be another"
        + " object than the one you mean. "
        + (step.after().isNull()
            ? "Approve if it is the right one. "
            : "Write its present values into the configuration, or approve the change. ")
        + host.howToRelease();
  }

  private Stream<Objection> harmIsAskedFor() {
    return step.harms().stream()
        .filter(harm -> !harm.cause().isAskedFor() && harm.cause() != Cause.IMPORT)
        .filter(harm -> !evidence.has(Fact.REVIEWED) && !isRenewal(harm))
        .map(this::unasked);
  }

  private boolean isRenewal(Change.Harm harm) {
    return evidence.has(Fact.SAFE_TO_RECREATE)
        && switch (harm.cause()) {
          case DRIFT, PROVIDER -> true;
          case UPGRADE -> step.action() == Change.Action.REPLACE;
          default -> false;
        };
  }

  private Objection unasked(Change.Harm harm) {
    String key = harm.paths().toString();
    String what = words.whatAndWhy(harm);
    return switch (harm.cause()) {
      case DRIFT ->
          own(
              Held.Reason.DRIFTED,
              key,
              what
                  + " To keep the object, write its present value into the configuration, or"
                  + " change it back. Or approve the change.");
      case UPGRADE ->
          own(
              Held.Reason.CHANGED_BY_UPGRADE,
              key,
              what
                  + " To keep the object as it is, set the argument to its present value. Or"
                  + " approve the change.");
      case RESTORE ->
          own(Held.Reason.NEEDS_APPROVAL, key, what + " Approve that. " + host.howToRelease());
      default ->
          own(
              Held.Reason.CHANGED_BY_PROVIDER,
              key,
              what
                  + " Nothing in its configuration asks for that. Approve the change to go ahead.");
    };
  }

  private Stream<Objection> userApprovesEachChange() {
    return when(
        evidence.has(Fact.MANUAL_APPROVAL)
            && step.action() != Change.Action.NONE
            && step.cause() != Cause.UNFINISHED_CHANGE,
        () ->
            own(
                Held.Reason.NEEDS_APPROVAL,
                "manual",
                "It waits for approval to " + step.action().verb() + "."));
  }

  private Stream<Objection> shared(Fact fact, Held.Reason reason, String advice) {
    return evidence.get(fact).stream()
        .map(
            found ->
                new Objection(reason, Objection.Kind.SHARED, found.key(), found.text() + advice));
  }

  private Stream<Objection> own(Fact fact, Held.Reason reason, UnaryOperator<String> message) {
    return evidence.get(fact).stream()
        .map(found -> own(reason, fact + found.key(), message.apply(found.text())));
  }

  private static Objection own(Held.Reason reason, String key, String message) {
    return new Objection(reason, Objection.Kind.OWN, reason + key, message);
  }

  private static Objection refusal(Held.Reason reason, String message) {
    return new Objection(reason, Objection.Kind.REFUSAL, reason.name(), message);
  }

  private static Stream<Objection> when(boolean applies, Supplier<Objection> objection) {
    return applies ? Stream.of(objection.get()) : Stream.empty();
  }
}
