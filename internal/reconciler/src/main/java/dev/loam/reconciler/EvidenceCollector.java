package dev.loam.reconciler;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.version.Versions;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.ChangeExplanation;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.gate.Evidence.Fact;
import dev.loam.reconciler.gate.Gate;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;

/**
 * Finds out what the {@link Gate} needs to know of a step, and has it judged. It writes nothing.
 */
final class EvidenceCollector {
  private final PassContext pass;
  private final ResourceType type;
  private final ResourceRecord record;
  private final Change step;
  private final ReadResult read;
  private final Evidence evidence = new Evidence();

  /** Collects the evidence that every step needs, given the latest read of its object. */
  EvidenceCollector(PassContext pass, Change step, ReadResult read) {
    this(pass, step, read, read.is(StoredObject.Mark.UNCONFIRMED));
  }

  /** Does the same, given whether a match would make an imported object ours. */
  EvidenceCollector(PassContext pass, Change step, ReadResult read, boolean confirms) {
    this.pass = pass;
    this.step = step;
    this.read = read;
    type = pass.type;
    record = pass.record();
    pass.host.facts().forEach(fact -> evidence.addIf(true, fact));
    evidence
        .addIf(record.policy().protect(), Fact.PROTECTED)
        .addIf(record.isSafeToMakeAgain(type), Fact.SAFE_TO_RECREATE);
    if (step.action() != Change.Action.FORGET) {
      checkSystem(confirms);
      checkOwner();
    }
  }

  EvidenceCollector addIf(boolean holds, Fact fact) {
    evidence.addIf(holds, fact);
    return this;
  }

  ResourcePlan judge() {
    return judge(type.absent().state());
  }

  /** Judges a step that sends a configuration, whose write-only values a plan lacks. */
  ResourcePlan judge(Value config) {
    Rules rules = pass.host.rules();
    List<Breach> breaches =
        step.action() != Change.Action.FORGET && rules.cover(type.name())
            ? rules.judge(subject(config))
            : List.of();
    List<Objection> objections =
        Gate.judge(step, evidence.breaking(breaches).hiding(pass.call.secrets()), pass.host);
    return new ResourcePlan(
        List.of(step),
        objections,
        breaches,
        evidence.has(Fact.SAFE_TO_RECREATE),
        pass.provider.hasKnownSettings());
  }

  private Rules.Subject subject(Value config) {
    List<String> actions =
        switch (step.action()) {
          case CREATE, RECREATE -> List.of("create");
          case UPDATE -> List.of("update");
          case RESTORE -> step.before().equals(step.after()) ? List.of() : List.of("update");
          case REPLACE -> List.of("delete", "create");
          case DELETE, RETIRE -> List.of("delete");
          case NONE, FORGET -> List.of();
        };
    return new Rules.Subject(
        type.name(),
        pass.host.address(),
        Value.of(pass.host.namespace()),
        actions,
        step.before(),
        WriteOnlyValues.restore(type.schema(), step.after(), config),
        config.isWhollyKnown() && pass.provider.hasKnownSettings(),
        name ->
            SecretPaths.attributes(step.sensitive()).contains(name)
                || type.schema().attribute(name).filter(Sensitivity::holdsSecret).isPresent());
  }

  /**
   * Adds to the evidence whether the provider is older than the record, or points at another
   * system.
   */
  static Evidence ofProvider(PassContext pass, Evidence evidence) {
    ResourceRecord record = pass.record();
    if (!record.holdsAnything()) {
      return evidence;
    }
    String name = pass.provider.name();
    String was = record.origin().providerVersion();
    String is = pass.lifecycle.schema().version();
    if (Versions.isOlder(is, was)) {
      evidence.add(
          Fact.OLDER_PROVIDER,
          "It was last managed by version " + was + " of its provider, and this is " + is,
          name + " " + is);
    }
    String changes = String.join(", ", pass.target().changesFrom(record, pass.call.secrets()));
    return changes.isEmpty()
        ? evidence
        : evidence.add(
            Fact.OTHER_TARGET,
            "Its provider now points at another system: " + changes,
            pass.provider.fingerprint(pass.target()));
  }

  private void checkSystem(boolean confirms) {
    boolean changes = step.action() != Change.Action.NONE;
    if (changes) {
      // The system is asked for its id before the change. If asking failed afterwards, the outcome
      // could not be recorded.
      pass.askTarget(record.holdsAnything());
    }
    boolean mayHaveMoved = pass.provider.mayHaveMovedSince(record);
    // Even with no change, the system is checked after new settings or an import. Otherwise another
    // system's matching object would be recorded as ours.
    if (ofProvider(pass, evidence).has(Fact.OTHER_TARGET)
        || !(changes || mayHaveMoved || confirms)
        || pass.host.wasSampledFor(step)) {
      return;
    }
    Breaker breaker = pass.provider.breaker;
    if (read.isGone() || record.intent().isPresent() || (step.isDestructive() && read.differs())) {
      breaker.distrustSamplesBefore(pass);
    }
    breaker
        .doubt(pass, risk())
        .or(() -> mayHaveMoved ? ownObjectIsMissing() : Optional.empty())
        .ifPresent(
            doubt ->
                evidence.add(
                    doubt.fact(), doubt.finding(), pass.provider.fingerprint(pass.target())));
  }

  private Breaker.Risk risk() {
    if (!read.seen().exists()) {
      return Breaker.Risk.LOW;
    }
    if (step.isDestructive()) {
      return Breaker.Risk.DESTROYS;
    }
    return read.differs() ? Breaker.Risk.OVERWRITES : Breaker.Risk.LOW;
  }

  private Optional<Breaker.Doubt> ownObjectIsMissing() {
    boolean missing =
        read.isGone()
            || (read.last().exists() && ObjectIds.isNamesake(type, read.last(), read.seen()));
    return Optional.of(
            new Breaker.Doubt(
                Fact.OTHER_TARGET,
                (read.isGone() ? "It is gone" : "Another object has its name")
                    + ", and the settings of provider "
                    + pass.provider.name()
                    + " or the working directory have changed since it was last seen, so this may"
                    + " be the wrong system"))
        .filter(any -> missing && !read.is(StoredObject.Mark.CHANGING));
  }

  private void checkOwner() {
    if (step.isDestructive() && read.seen().exists()) {
      new OwnerCheck(pass)
          .otherClaim(read.seen())
          .ifPresent(why -> evidence.add(Fact.OTHER_OWNER, why, why));
    }
    if (read.is(StoredObject.Mark.UNCONFIRMED)) {
      List<AttributePath> differences =
          step.action() == Change.Action.UPDATE
              ? ImportMismatch.differences(pass, step, read.seen())
              : List.of();
      if (!differences.isEmpty()
          || (read.isGone() ? step.action() == Change.Action.RECREATE : step.isDestructive())) {
        evidence.add(
            Fact.NEVER_MATCHED,
            new ChangeExplanation(step, pass.host, pass.call.secrets()).values(differences),
            "");
      }
    }
    // A create or a delete that another controller has sent could still land on the new object.
    boolean halfMade = step.cause() == Cause.FAILED_CREATE;
    if (step.action() == Change.Action.REPLACE
        && (halfMade || read.is(StoredObject.Mark.CHANGING))
        && pass.host.mayStillBeRunning(type.createTimeout().apply(step.before()))) {
      // The token depends on the last claim, so that an approval does not also cover the next
      // controller that stalls.
      evidence.add(Fact.STILL_RUNNING, halfMade ? "made" : "changed", pass.host.lastClaim());
    }
  }
}
