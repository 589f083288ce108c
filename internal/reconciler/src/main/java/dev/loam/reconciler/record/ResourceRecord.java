package dev.loam.reconciler.record;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Held;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * All that a reconciling host stores about one resource. {@link RecordJson} gives its stored form.
 *
 * @param intent a create that was started, and whose outcome is not recorded
 * @param deposed the objects that replacements have taken over from, and that have yet to be
 *     deleted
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
   * @param settingsDigest the digest of all of the settings, where none says which system that is
   * @param configDigest the digest of the configuration that last converged
   */
  public record Origin(
      String provider,
      String providerVersion,
      Map<String, String> target,
      String settingsDigest,
      String configDigest) {}

  /**
   * A create that is about to be sent.
   *
   * @param config its configuration, stored as a state is
   * @param absentBefore whether {@code find} saw no such object just before
   * @param deposes whether the last of the deposed objects was current until then
   * @param failures zero until a plugin answers it with an error and no object, and then how many
   *     such creates there have been in a row
   * @param accepted whether the API has said that it will make the object
   */
  public record Intent(
      String key,
      Instant startedAt,
      StoredObject config,
      boolean absentBefore,
      boolean deposes,
      int failures,
      boolean accepted) {
    /** Returns whether a plugin answered it with an error and no object. */
    public boolean failed() {
      return failures > 0;
    }

    public Intent asFailed(int inARow) {
      return new Intent(key, startedAt, config, absentBefore, deposes, inARow, accepted);
    }

    public Intent asAccepted() {
      return new Intent(key, startedAt, config, absentBefore, deposes, failures, true);
    }
  }

  /** Returns whether an object exists, or may. */
  public boolean holdsAnything() {
    return current.isPresent() || intent.isPresent() || !deposed.isEmpty();
  }

  /** Returns whether its object was imported, and has not matched its configuration since. */
  public boolean isUnconfirmed() {
    return current.filter(object -> object.is(StoredObject.Mark.UNCONFIRMED)).isPresent();
  }

  /** Returns whether there is or ever was an object. */
  public boolean hasHistory() {
    return holdsAnything() || original.isPresent() || !origin.configDigest().isEmpty();
  }

  /** Returns whether a replacement's new object is sound, so that the deposed one can go. */
  public boolean canDeleteDeposed() {
    return !deposed.isEmpty() && current.filter(object -> !object.tainted()).isPresent();
  }

  /** Returns a short name for some facts about this resource, that gives none of them away. */
  public String token(String... facts) {
    return Digests.token(digestKey, List.of(facts));
  }

  /**
   * Returns the token whose approval says that the unrecorded create, if there is one, made
   * nothing.
   */
  public Optional<String> outcomeToken() {
    return intent.map(pending -> token(Held.Reason.OUTCOME_UNKNOWN.name(), pending.key()));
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
   * Returns this without its intent, since the create made nothing. An object that the create had
   * deposed becomes current again.
   */
  public ResourceRecord withNothingMade() {
    return deposed.isEmpty() || intent.filter(Intent::deposes).isEmpty()
        ? withCurrent(Optional.empty())
        : holding(
            Optional.of(deposed.get(deposed.size() - 1)),
            Optional.empty(),
            deposed.subList(0, deposed.size() - 1));
  }

  /** Returns this with its current object marked for replacement, as the replace command asks. */
  public ResourceRecord toBeReplaced() {
    return changingCurrent(
        object ->
            object
                .marked(StoredObject.Mark.TAINTED, true)
                .marked(StoredObject.Mark.REPLACE_REQUESTED, true)
                .marked(StoredObject.Mark.UNCONFIRMED, false));
  }

  /** Returns this with an object that need not be replaced after all. */
  public ResourceRecord untainted() {
    return changingCurrent(
        object ->
            object
                .marked(StoredObject.Mark.TAINTED, false)
                .marked(StoredObject.Mark.REPLACE_REQUESTED, false));
  }

  public boolean isSafeToMakeAgain(ResourceType of) {
    return policy.replaceOnDrift() || of.can(ResourceType.Ability.REPLACE_ON_DRIFT);
  }

  public ResourceRecord changingCurrent(UnaryOperator<StoredObject> change) {
    return holding(current.map(change), intent, deposed);
  }

  public ResourceRecord withIntent(Intent pending) {
    return holding(current, Optional.of(pending), deposed);
  }

  /** Returns every object that exists or may: current, being created, or deposed. */
  public Stream<StoredObject> objects() {
    return Stream.of(current.stream(), intent.map(Intent::config).stream(), deposed.stream())
        .flatMap(objects -> objects);
  }

  /** Returns what becomes of the objects once their resource is removed. */
  public Change.Action removal() {
    // A restore is due even with no current object, as when it has deleted the object and has yet
    // to create it again.
    if (policy.onRemove() == Policy.OnRemove.RESTORE && original.isPresent()) {
      return Change.Action.RESTORE;
    }
    if (!holdsAnything()) {
      return Change.Action.NONE;
    }
    return policy.onRemove() == Policy.OnRemove.KEEP ? Change.Action.FORGET : Change.Action.DELETE;
  }

  /** Returns this with another policy. */
  public ResourceRecord withPolicy(Policy other) {
    return new ResourceRecord(type, origin, other, current, intent, deposed, original, digestKey);
  }

  public ResourceRecord withOrigin(Origin other) {
    return new ResourceRecord(type, other, policy, current, intent, deposed, original, digestKey);
  }

  public ResourceRecord withOriginal(Optional<StoredObject> found) {
    return new ResourceRecord(type, origin, policy, current, intent, deposed, found, digestKey);
  }

  @Override
  public String toString() {
    return "ResourceRecord[" + type + "]";
  }
}
