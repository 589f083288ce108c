package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.PathText;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out why a change is planned, from what was last applied and from what a read found. */
final class CauseFinder {
  /** Stands for the digest of an argument whose drift has been recorded, and not yet repaired. */
  private static final String DRIFTED = "drifted";

  private static final String TRIGGER = "trigger ";

  private final PassContext pass;
  private final Schema schema;
  private final DesiredState desired;
  private final ReadResult read;
  private final ResourceRecord.Origin origin;
  private final boolean configChanged;

  /** Takes a configuration that has the versions of its write-only values, and its digest. */
  CauseFinder(PassContext pass, DesiredState desired, String configDigest, ReadResult read) {
    this.pass = pass;
    this.desired = desired;
    this.read = read;
    schema = pass.type.schema();
    origin = pass.record().origin();
    configChanged = !origin.configDigest().equals(configDigest);
  }

  /** Returns the cause of a change, given the paths that make it destructive, if any. */
  Cause of(List<AttributePath> destroyedBy) {
    if (!read.seen().exists()) {
      return read.stored().isPresent() ? Cause.DRIFT : Cause.EDIT;
    }
    if (read.is(StoredObject.Mark.UNCONFIRMED)) {
      return Cause.IMPORT;
    }
    if (read.is(StoredObject.Mark.TAINTED)) {
      return read.is(StoredObject.Mark.REPLACE_REQUESTED) ? Cause.REQUEST : Cause.FAILED_CREATE;
    }
    if (isTriggered()) {
      return Cause.TRIGGER;
    }
    // Kubernetes drops an argument that the new version's CRD lacks, which looks like an edit.
    if (isUpgraded() && configChanged && pass.host.isUnedited()) {
      return Cause.UPGRADE;
    }
    if (destroyedBy.isEmpty()) {
      return configChanged ? Cause.EDIT : Cause.DRIFT;
    }
    List<AttributePath> despiteDrift = new ArrayList<>(destroyedBy);
    if (read.differs()) {
      despiteDrift.retainAll(destroyedWithoutDrift(desired));
    }
    if (despiteDrift.isEmpty()) {
      return Cause.DRIFT;
    }
    Set<String> forcing = PathText.attributes(despiteDrift);
    Set<String> edited = edited();
    // A provider may also blame an attribute that it derives from the one that was edited.
    if (!Collections.disjoint(forcing, edited)
        || (!edited.isEmpty() && destroyedWithoutDrift(desired.alsoIgnoring(edited)).isEmpty())) {
      return Cause.EDIT;
    }
    if (isUpgraded()) {
      return Cause.UPGRADE;
    }
    // A configured argument that differs, with no edit, drifted before the last read was stored.
    return forcing.stream()
            .anyMatch(
                name ->
                    desired.config().get(name).isPresent()
                        || DRIFTED.equals(lastApplied().get(name)))
        ? Cause.DRIFT
        : Cause.PROVIDER;
  }

  private boolean isUpgraded() {
    return !origin.providerVersion().equals(pass.lifecycle.schema().version());
  }

  private List<AttributePath> destroyedWithoutDrift(DesiredState wanted) {
    Instance last = read.last();
    return pass.planUpdate(
            last,
            wanted.ignoredChanges().inConfig(schema, wanted.config(), last.state()),
            wanted.ignoredChanges(),
            pass.call.aside())
        .destroyedBy();
  }

  /** Returns the arguments that are known to differ from what was last applied. */
  private Set<String> edited() {
    Set<String> all = schema.type().attributes().keySet();
    if (read.stored().flatMap(StoredObject::applied).isEmpty()) {
      // A record of format 1 says only whether anything was edited, so its state has to say what.
      return configChanged && !isUpgraded() ? all : Set.of();
    }
    Map<String, String> before = lastApplied();
    Map<String, String> now = digests();
    return all.stream()
        .filter(
            name ->
                !DRIFTED.equals(before.get(name))
                    && !Objects.equals(before.get(name), now.get(name)))
        .collect(Collectors.toSet());
  }

  private Map<String, String> lastApplied() {
    return read.stored().flatMap(StoredObject::applied).orElse(Map.of());
  }

  /** Returns the digests to store with an object that is made from this configuration. */
  Map<String, String> digests() {
    Map<String, String> digests = new HashMap<>(SentSecrets.withArguments(pass, desired.config()));
    desired.triggers().forEach((name, value) -> digests.put(TRIGGER + name, digest(value)));
    return Map.copyOf(digests);
  }

  /**
   * Returns whether a trigger differs from what it was at the last apply, or may. A new one does
   * not.
   */
  boolean isTriggered() {
    return desired.triggers().entrySet().stream()
        .anyMatch(
            trigger ->
                lastApplied().containsKey(TRIGGER + trigger.getKey())
                    && !digest(trigger.getValue())
                        .equals(lastApplied().get(TRIGGER + trigger.getKey())));
  }

  private String digest(Value trigger) {
    return Digests.of(pass.record().digestKey(), Canonical.text(trigger)).substring(0, 16);
  }

  /** Returns digests without those of triggers. */
  static Map<String, String> ofArguments(Map<String, String> digests) {
    Map<String, String> arguments = new HashMap<>(digests);
    arguments.keySet().removeIf(name -> name.startsWith(TRIGGER));
    return arguments;
  }

  /**
   * Returns the digests to store once an existing object has converged. An edit that is ignored has
   * not been applied, so it is still an edit on the day that it ceases to be ignored, unless drift
   * came between.
   */
  Map<String, String> digestsAfter(Change update) {
    if (desired.ignored().isEmpty() || read.stored().flatMap(StoredObject::applied).isEmpty()) {
      return digests();
    }
    Map<String, String> digests = new HashMap<>(digests());
    Set<String> drifted = read.drifted(schema);
    desired.ignored().stream()
        .map(place -> place.get(0))
        .filter(name -> !update.attributes().contains(name))
        .filter(
            name ->
                !SemanticEquality.same(
                    schema.attribute(name).orElseThrow(),
                    desired.config().get(name),
                    read.seen().state().get(name)))
        .forEach(
            name ->
                digests.compute(
                    name,
                    (same, now) ->
                        drifted.contains(name) && desired.ignored().contains(List.of(name))
                            ? DRIFTED
                            : lastApplied().get(name)));
    return Map.copyOf(digests);
  }

  /**
   * Returns an object's digests once its drift is stored, after which no edit can be told from it.
   */
  static Optional<Map<String, String>> afterDrift(StoredObject object, Set<String> drifted) {
    return drifted.isEmpty()
        ? object.applied()
        : object
            .applied()
            .map(
                before -> {
                  Map<String, String> digests = new HashMap<>(before);
                  drifted.forEach(name -> digests.put(name, DRIFTED));
                  return Map.copyOf(digests);
                });
  }
}
