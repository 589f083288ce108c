package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.version.Versions;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;

/**
 * The one way to a call that changes anything. No change goes ahead unless this is the right
 * system. A destructive one also needs the object to be ours, and someone to have asked for it.
 * What fails a condition is held, and a person's approval stands in for that condition alone.
 */
final class Gate {
  private final PassContext pass;
  private final ResourceType type;
  private final ReconcileHost host;

  Gate(PassContext pass) {
    this.pass = pass;
    type = pass.type;
    host = pass.host;
  }

  /** Leave to make one change. */
  final class Permit {
    private final Change change;
    private final boolean approved;

    private Permit(Change change, boolean approved) {
      this.change = change;
      this.approved = approved;
    }

    /** Returns the audit log's words for a step of the change, with its cause if it destroys. */
    String audit(String step) {
      return change.isDestructive() || approved
          ? step + ", " + new ChangeExplanation(change, host).forAudit(approved)
          : step;
    }

    Applied apply(ApplyRequest request) {
      return pass.lifecycle.apply(request, pass.call);
    }
  }

  /**
   * Lets a change go ahead, or throws its hold.
   *
   * @param config the configuration that it was planned from, or a null
   */
  Permit admit(Change change, ReadResult read, Value config) {
    try {
      // Asking may fail, which it must not do once there is an outcome to record.
      pass.target();
      host.check(change);
      boolean approved = check(change, read, config);
      host.permit(change, approved);
      return new Permit(change, approved);
    } catch (Held held) {
      // An approval's token rests on the record's key, so even a new resource needs its record now.
      if (!pass.isStored()) {
        pass.save(pass.record(), "");
      }
      throw held.of(change);
    }
  }

  /**
   * Throws a change's hold, or else returns whether it rests on an approval. It changes nothing.
   */
  boolean check(Change change, ReadResult read, Value config) {
    // A match with another system's object would make the real one ours, and would be stored in its
    // place.
    if (change.action() == Change.Action.NONE
        && (read.is(StoredObject.Mark.UNCONFIRMED)
            || pass.provider.mayHaveMovedSince(pass.record()))) {
      checkRightSystem(read, false);
    }
    if (change.action() == Change.Action.NONE || change.action() == Change.Action.FORGET) {
      return false;
    }
    try {
      checkUnprotected(change);
      checkRightSystem(read, change.isDestructive() && read.seen().exists());
      if (!read.seen().exists()) {
        return checkGone(change, read);
      }
      checkNobodyIsAtWork(change, read);
      return checkOurs(change, read, config) || checkAskedFor(change, read);
    } catch (Held held) {
      throw held.of(change);
    }
  }

  void checkUnprotected(Change change) {
    if (change.isDestructive() && pass.record().policy().protect()) {
      throw Held.unconditionally(
              Held.Reason.PROTECTED,
              Redactor.redact(explain(change), pass.call.secrets())
                  + " But it is protected. To allow it, first turn off prevent_destroy"
                  + " (preventDestroy in Kubernetes)."
                  + (change.action() == Change.Action.DELETE
                      ? " If you removed it from the configuration, put it back to do that."
                      : ""))
          .of(change);
    }
  }

  // Is this the right system?

  /**
   * Checks, before anything is read, that the provider is the one that made the objects or a later
   * one, with the same target. Returns whether a person has approved another target.
   */
  boolean checkProvider() {
    ResourceRecord record = pass.record();
    if (!record.holdsAnything()) {
      return false;
    }
    String was = record.origin().providerVersion();
    String is = pass.lifecycle.schema().version();
    if (Versions.isOlder(is, was)) {
      pass.requireApproval(
          Held.Reason.PROVIDER_DOWNGRADED,
          was + " " + is,
          () ->
              "It was last managed by version "
                  + was
                  + " of its provider, and this is "
                  + is
                  + ". Go back to that version, or approve to go on with this one.");
    }
    String changes = String.join(", ", pass.target().changesFrom(record, pass.call.secrets()));
    if (!changes.isEmpty()) {
      pass.requireApproval(
          Held.Reason.TARGET_CHANGED,
          changes,
          () ->
              "Its provider now points at another system: "
                  + pass.target().forMessage(changes)
                  + ". Change that back, or approve to look for the object there and leave the old"
                  + " one unmanaged.");
    }
    return !changes.isEmpty();
  }

  /** Checks the system before acting on what a read or a search has found there, or has not. */
  void checkRightSystem(ReadResult read, boolean destroys) {
    if (pass.record().holdsAnything()) {
      pass.askTarget(true);
    }
    if (checkProvider()) {
      return;
    }
    ResourceRecord record = pass.record();
    boolean surprised =
        record.intent().isPresent() || !read.last().state().equals(read.seen().state());
    Optional<ObjectSampler.Doubt> doubt = pass.provider.sampler.judge(pass, destroys, surprised);
    if (doubt.isEmpty()
        && !read.is(StoredObject.Mark.CHANGING)
        && pass.provider.mayHaveMovedSince(record)
        && (read.isGone()
            || (read.last().exists() && ObjectIds.isNamesake(type, read.last(), read.seen())))) {
      doubt =
          Optional.of(
              new ObjectSampler.Doubt(
                  Held.Reason.TARGET_CHANGED,
                  (read.isGone() ? "It is gone" : "Another object has its name")
                      + ", and the settings of provider "
                      + pass.provider.name()
                      + " or the working directory have changed since it was last seen"));
    }
    doubt.ifPresent(
        found ->
            pass.requireApproval(
                found.reason(),
                read.stored().map(StoredObject::state).orElse(""),
                () ->
                    found.finding()
                        + ". This may be the wrong system, so nothing is changed in it. Check the"
                        + " provider's account and endpoint, and the directory that Loam runs in."
                        + " Or approve to "
                        + (read.isGone() ? "take this object as gone." : "go on there.")));
  }

  private boolean checkGone(Change change, ReadResult read) {
    if (change.action() != Change.Action.RECREATE) {
      return false;
    }
    String object = read.stored().orElseThrow().state();
    if (pass.record().policy().protect()) {
      pass.requireApproval(
          Held.Reason.PROTECTED,
          object,
          () ->
              "It is protected, and it is gone: it was deleted outside Loam. Restore it, or approve"
                  + " to make a new, empty one.");
      return true;
    }
    if (read.is(StoredObject.Mark.UNCONFIRMED)) {
      pass.requireApproval(
          Held.Reason.UNCONFIRMED,
          object,
          () ->
              "It was imported, or its state was restored, and its object cannot be found. Check"
                  + " the provider's settings and the directory that Loam runs in, or approve to"
                  + " create a new object.");
      return true;
    }
    return false;
  }

  // Is it ours?

  /** A create or a delete that another controller has sent could still land on the new object. */
  private void checkNobodyIsAtWork(Change change, ReadResult read) {
    if (change.action() == Change.Action.REPLACE
        && (change.cause() == Cause.FAILED_CREATE || read.is(StoredObject.Mark.CHANGING))
        && host.mayStillBeRunning(type.createTimeout().apply(change.before()))) {
      pass.requireApproval(
          Held.Reason.NEEDS_APPROVAL,
          // Whoever acts on this approval may stall too, and that needs an approval of its own.
          change.token() + host.lastClaim(),
          () ->
              "It is half "
                  + (change.cause() == Cause.FAILED_CREATE ? "made" : "changed")
                  + ", and the controller that began it may only be slow.");
    }
  }

  /** Returns whether it took an approval, which was then for the whole change. */
  private boolean checkOurs(Change change, ReadResult read, Value config) {
    if (change.isDestructive()) {
      new OwnerCheck(pass).checkNoneNeeds(read.seen(), () -> explain(change));
    }
    // Leave to look in another system says nothing of whose the object there is.
    boolean foundElsewhere = checkProvider();
    if (!foundElsewhere && !read.is(StoredObject.Mark.UNCONFIRMED)) {
      return false;
    }
    String harm = change.isDestructive() ? explain(change) : firstUpdate(change, config);
    if (!harm.isEmpty()) {
      pass.requireApproval(
          Held.Reason.UNCONFIRMED,
          change.token() + ObjectIds.key(type, read.seen()).orElse(""),
          () ->
              harm
                  + (foundElsewhere
                      ? " It was found in another system"
                      : " It was imported, or its state was restored")
                  + ", and it has not matched its configuration since. "
                  + (config.isNull()
                      ? ""
                      : "Write its present values into the configuration, or approve the change. ")
                  + (config.isNull() ? "Approve if it is the right object. " : "")
                  + host.howToRelease());
    }
    return !harm.isEmpty();
  }

  /** Returns the harm that the first update of an imported object would do, or an empty text. */
  private String firstUpdate(Change change, Value config) {
    if (change.action() != Change.Action.UPDATE || change.cause() == Cause.RESTORE) {
      return "";
    }
    ChangeExplanation words = new ChangeExplanation(change, host);
    List<AttributePath> renamed = ImportMismatch.contradictions(type, change);
    if (!renamed.isEmpty()) {
      return "Its update would rename it, changing " + words.values(renamed) + ".";
    }
    List<AttributePath> otherNames = ImportMismatch.otherNames(type, change, config);
    if (!otherNames.isEmpty()) {
      return "This may be another object than the one you mean: its update would change "
          + words.values(otherNames)
          + ".";
    }
    List<AttributePath> resets = ImportMismatch.resets(change, config);
    return resets.isEmpty()
        ? ""
        : "Its update would reset what the configuration does not mention: "
            + words.values(resets)
            + ".";
  }

  // Was it asked for?

  /** Returns whether it took an approval. */
  private boolean checkAskedFor(Change change, ReadResult read) {
    Cause cause = change.cause();
    // An update that an upgrade brings about resets an argument whose value was dropped.
    boolean harms = change.isDestructive() || cause == Cause.UPGRADE;
    boolean harmless =
        change.isDestructive() && cause != Cause.RESTORE && pass.record().isSafeToMakeAgain(type);
    if (!harms || harmless || cause.isAskedFor()) {
      return false;
    }
    if (host.isReviewed()) {
      return true;
    }
    pass.requireApproval(
        switch (cause) {
          case DRIFT -> Held.Reason.DRIFTED;
          case UPGRADE -> Held.Reason.CHANGED_BY_UPGRADE;
          case PROVIDER -> Held.Reason.CHANGED_BY_PROVIDER;
          default -> Held.Reason.NEEDS_APPROVAL;
        },
        change.token() + ObjectIds.key(type, read.seen()).orElse(""),
        () ->
            explain(change)
                + " "
                + switch (cause) {
                  case DRIFT ->
                      "To keep the object, write its present value into the configuration, or"
                          + " change it back. Or approve the change.";
                  case UPGRADE ->
                      "To keep the object as it is under version "
                          + pass.lifecycle.schema().version()
                          + ", set the argument to its present value, under its new name if it has"
                          + " been renamed. Or approve the change.";
                  case RESTORE -> "Approve that. " + host.howToRelease();
                  default ->
                      "Nothing in its configuration asks for that. Approve the change to go ahead.";
                });
    return true;
  }

  private String explain(Change change) {
    return new ChangeExplanation(change, host).whatAndWhy();
  }
}
