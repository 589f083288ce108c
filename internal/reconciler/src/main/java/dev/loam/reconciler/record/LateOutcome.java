package dev.loam.reconciler.record;

import java.util.List;
import java.util.Optional;

/**
 * The outcome of a change that a leader comes to save after another leader has written the record.
 *
 * @param base the record as the late leader last wrote it
 * @param ours the record with the outcome
 */
public record LateOutcome(Optional<ResourceRecord> base, ResourceRecord ours) {
  /** What becomes of a late outcome. */
  public enum Fate {
    /** It overwrites the other leader's record. */
    RECORD,
    /**
     * It is an object that the record lacks. That may be the same one at another moment, so it is
     * kept for a person and never deleted.
     */
    KEEP_APART,
    /** The other leader knows as much, or more. */
    DROP
  }

  /**
   * Returns what becomes of the outcome, given the other leader's record.
   *
   * @param claimedSince whether the other has claimed a change of its own
   */
  public Fate fate(Optional<ResourceRecord> theirs, boolean claimedSince) {
    if (overrides(theirs, claimedSince)) {
      return Fate.RECORD;
    }
    return madeAnObject()
            && !ours.current()
                .map(StoredObject::state)
                .equals(theirs.flatMap(ResourceRecord::current).map(StoredObject::state))
        ? Fate.KEEP_APART
        : Fate.DROP;
  }

  /** Returns whether the change was a create that made an object. */
  private boolean madeAnObject() {
    return base.filter(
            before ->
                before.intent().isPresent()
                    && ours.current()
                        .filter(
                            object ->
                                before.deposed().stream()
                                    .noneMatch(old -> old.state().equals(object.state())))
                        .isPresent())
        .isPresent();
  }

  /** The outcome wins for as long as the other leader has not resolved the same change. */
  private boolean overrides(Optional<ResourceRecord> theirs, boolean claimedSince) {
    if (madeAnObject() && theirs.filter(ResourceRecord::holdsAnything).isEmpty()) {
      return true;
    }
    if (!claimedSince && isHalfMade(base) && isHalfMade(theirs)) {
      return true;
    }
    // This leader's try may have made nothing while the other leader's repeat made an object.
    boolean repeated = claimedSince && base.flatMap(ResourceRecord::intent).isPresent();
    return theirs.map(LateOutcome::objects).equals(base.map(LateOutcome::objects))
        && (!repeated || madeAnObject());
  }

  private static boolean isHalfMade(Optional<ResourceRecord> record) {
    return record.flatMap(ResourceRecord::current).filter(StoredObject::tainted).isPresent();
  }

  private static Object objects(ResourceRecord record) {
    return List.of(
        record.current(), record.intent().map(ResourceRecord.Intent::key), record.deposed());
  }
}
