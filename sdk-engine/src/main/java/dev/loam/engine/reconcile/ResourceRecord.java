package dev.loam.engine.reconcile;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a reconciling host stores about one resource. {@link RecordJson} gives its stored form.
 *
 * @param intent a create that was started, and whose outcome is not recorded
 * @param deposed the old halves of replacements that have yet to be deleted
 * @param original how an adopted object was found
 * @param digestKey a random key, so that digests of secrets cannot be guessed at without this
 *     record
 */
public record ResourceRecord(
    String type,
    Origin origin,
    Policy policy,
    Optional<StoredObject> current,
    Optional<Intent> intent,
    List<StoredObject> deposed,
    Optional<StoredObject> original,
    String digestKey) {

  /**
   * Where the objects were made, and by what.
   *
   * @param provider the name of the provider configuration
   * @param target the settings that identify the system, with a digest in place of each secret one
   * @param configDigest the digest of the configuration that last converged
   */
  public record Origin(
      String provider, String providerVersion, Map<String, String> target, String configDigest) {}

  /**
   * A create that is about to be sent.
   *
   * @param config its configuration, stored as a state is
   * @param absentBefore whether {@code find} saw no such object just before
   * @param deposes whether the last of the old halves was current until then
   */
  public record Intent(
      String key, Instant startedAt, StoredObject config, boolean absentBefore, boolean deposes) {
    Intent missedSince(Instant since) {
      return new Intent(
          key, startedAt, config.marked(false, Optional.of(since)), absentBefore, deposes);
    }
  }

  /** Returns whether an object exists, or may. */
  public boolean holdsAnything() {
    return current.isPresent() || intent.isPresent() || !deposed.isEmpty();
  }

  /** Returns whether there is or ever was an object. */
  public boolean hasHistory() {
    return holdsAnything() || original.isPresent() || !origin.configDigest().isEmpty();
  }

  /** Returns whether a replacement's new half is sound, so that its old half can go. */
  public boolean canRetire() {
    return !deposed.isEmpty() && current.filter(object -> !object.tainted()).isPresent();
  }

  /** Returns a short name for some facts about this resource, that gives none of them away. */
  public String token(Object... facts) {
    return Digests.of(digestKey, Arrays.toString(facts)).substring(0, 12);
  }

  /**
   * Returns the token whose approval says that the unrecorded create, if there is one, made
   * nothing.
   */
  public Optional<String> outcomeToken() {
    return intent.map(pending -> token(Held.Reason.OUTCOME_UNKNOWN, pending.key()));
  }

  /** Returns this with other objects. */
  public ResourceRecord holding(
      Optional<StoredObject> newCurrent,
      Optional<Intent> newIntent,
      List<StoredObject> newDeposed) {
    return new ResourceRecord(
        type, origin, policy, newCurrent, newIntent, newDeposed, original, digestKey);
  }

  /** Returns this with another current object, which settles any intent. */
  public ResourceRecord withCurrent(Optional<StoredObject> object) {
    return holding(object, Optional.empty(), deposed);
  }

  /**
   * Returns this with its intent settled as having made nothing. What that was to replace is
   * current again.
   */
  ResourceRecord withNothingMade() {
    return deposed.isEmpty() || intent.filter(Intent::deposes).isEmpty()
        ? withCurrent(Optional.empty())
        : holding(
            Optional.of(deposed.get(deposed.size() - 1)),
            Optional.empty(),
            deposed.subList(0, deposed.size() - 1));
  }

  /** Returns this with its current object marked for replacement. */
  public ResourceRecord tainted() {
    return withCurrent(current.map(object -> object.marked(true, object.unseenSince())));
  }

  /** Returns what becomes of the objects once their resource is removed. */
  public Change.Action removal() {
    // Even with no object, as when a restore has deleted it and has yet to make it again.
    if (policy.onRemove() == Policy.OnRemove.RESTORE && original.isPresent()) {
      return Change.Action.RESTORE;
    }
    if (!holdsAnything()) {
      return Change.Action.NONE;
    }
    return policy.onRemove() == Policy.OnRemove.KEEP ? Change.Action.FORGET : Change.Action.DELETE;
  }

  /** Returns the token whose approval lets the removal go ahead. */
  public String removalToken() {
    return token(removal());
  }

  /** Returns this with another policy. */
  public ResourceRecord withPolicy(Policy other) {
    return new ResourceRecord(type, origin, other, current, intent, deposed, original, digestKey);
  }

  ResourceRecord withOrigin(Origin other) {
    return new ResourceRecord(type, other, policy, current, intent, deposed, original, digestKey);
  }

  ResourceRecord withOriginal(Optional<StoredObject> found) {
    return new ResourceRecord(type, origin, policy, current, intent, deposed, found, digestKey);
  }

  @Override
  public String toString() {
    return "ResourceRecord[" + type + "]";
  }
}
