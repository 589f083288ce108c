package dev.loam.reconciler;

import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Works out why a change is planned, from what was last applied and from what a read found. */
final class CauseFinder {
  /** Stands for the digest of an argument whose drift has been recorded, and not yet repaired. */
  private static final String DRIFTED = "drifted";

  private static final String TRIGGER = "trigger ";
  private static final String IGNORED = "ignored ";

  private final PassContext pass;
  private final Schema schema;
  private final DesiredState desired;
  private final ReadResult read;
  private final ResourceRecord.Origin origin;
  private final boolean configChanged;
  private final Map<Set<String>, List<AttributePath>> replans = new HashMap<>();

  /** Takes a configuration that has the versions of its write-only values, and its digest. */
  CauseFinder(PassContext pass, DesiredState desired, String configDigest, ReadResult read) {
    this.pass = pass;
    this.desired = desired;
    this.read = read;
    schema = pass.type.schema();
    origin = pass.record().origin();
    configChanged = !origin.configDigest().equals(configDigest);
  }

  /** Returns the cause of a change that destroys nothing. */
  Cause ofHarmless() {
    if (!read.seen().exists()) {
      return read.stored().isPresent() ? Cause.DRIFT : Cause.EDIT;
    }
    return ofWholeObject().orElse(configChanged ? Cause.EDIT : Cause.DRIFT);
  }

  /** Returns what a change destroys. Each loss has a cause of its own. */
  List<Change.Harm> harms(Change.Action action, PlannedChange plan) {
    if (action != Change.Action.UPDATE && action != Change.Action.REPLACE) {
      return List.of();
    }
    Map<AttributePath, String> dropped =
        isUpgraded() && configChanged && pass.host.dropsUnknownArguments()
            ? new DroppedArguments(pass, read).in(plan.planned().state(), desired.config())
            : Map.of();
    Function<AttributePath, Cause> cause =
        path ->
            ofWholeObject().orElseGet(() -> dropped.containsKey(path) ? Cause.UPGRADE : of(path));
    List<Change.Harm> harms = new ArrayList<>();
    Map<AttributePath, String> losses = new HashMap<>(dropped);
    if (action == Change.Action.REPLACE) {
      // A replacement destroys the whole object, so it is asked for if any one edited argument
      // forces it.
      Cause strongest =
          plan.replacedBy().stream()
              .map(cause)
              .min(Comparator.naturalOrder())
              .or(this::ofWholeObject)
              .orElseThrow();
      harms.add(new Change.Harm(plan.replacedBy(), strongest, ""));
    } else {
      plan.losses().forEach(losses::putIfAbsent);
    }
    losses.entrySet().stream()
        .sorted(Comparator.comparing(loss -> loss.getKey().toString()))
        .map(
            loss ->
                new Change.Harm(
                    List.of(loss.getKey()), cause.apply(loss.getKey()), loss.getValue()))
        .forEach(harms::add);
    return List.copyOf(harms);
  }

  private Optional<Cause> ofWholeObject() {
    if (read.is(StoredObject.Mark.UNCONFIRMED)) {
      return Optional.of(Cause.IMPORT);
    }
    if (read.is(StoredObject.Mark.TAINTED)) {
      return Optional.of(
          read.is(StoredObject.Mark.REPLACE_REQUESTED) ? Cause.REQUEST : Cause.FAILED_CREATE);
    }
    return Optional.of(Cause.TRIGGER).filter(any -> isTriggered(pass.record(), desired));
  }

  /** Returns why the change of one path is destructive. */
  private Cause of(AttributePath path) {
    if (read.differs() && !destroyedWithoutDrift(Set.of()).contains(path)) {
      return Cause.DRIFT;
    }
    String name = PathText.attribute(path);
    Set<String> edited = edited();
    // A provider may also blame an attribute that it derives from the one that was edited.
    if (edited.contains(name)
        || (!edited.isEmpty() && !destroyedWithoutDrift(edited).contains(path))) {
      return Cause.EDIT;
    }
    if (isUpgraded()) {
      return Cause.UPGRADE;
    }
    // An argument that differs although nobody edited it must have drifted before the last stored
    // read.
    return desired.config().get(name).isPresent() || DRIFTED.equals(lastApplied().get(name))
        ? Cause.DRIFT
        : Cause.PROVIDER;
  }

  private boolean isUpgraded() {
    return !origin.providerVersion().equals(pass.lifecycle.schema().version());
  }

  /** Plans again from the stored state, with some arguments left as they are. */
  private List<AttributePath> destroyedWithoutDrift(Set<String> untouched) {
    return replans.computeIfAbsent(
        untouched,
        any -> {
          IgnoredChanges ignored = desired.alsoIgnoring(untouched).ignoredChanges();
          Value config = ignored.inConfig(schema, desired.config(), read.last().state());
          return pass.planUpdate(read.last(), config, ignored, pass.call.aside()).destroyedBy();
        });
  }

  /** Returns the arguments that are known to differ from what was last applied. */
  private Set<String> edited() {
    Set<String> all = schema.type().attributes().keySet();
    if (read.stored().flatMap(StoredObject::applied).isEmpty()) {
      // A record of format 1 says only whether anything was edited, so the configuration is
      // compared with the stored state to find out what.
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
    desired
        .triggers()
        .forEach((name, value) -> digests.put(TRIGGER + name, digest(pass.record(), value)));
    ignored(pass.record(), desired).forEach(place -> digests.put(place, ""));
    return Map.copyOf(digests);
  }

  /** A place's key may be secret, so it is stored as a digest. */
  private static Set<String> ignored(ResourceRecord record, DesiredState desired) {
    return desired.ignored().stream()
        .map(place -> IGNORED + digest(record, Value.fromJava(place)))
        .collect(Collectors.toSet());
  }

  /**
   * Returns whether a place that was under {@code ignore_changes} at the last apply no longer is.
   */
  static boolean ignoresLess(ResourceRecord record, DesiredState desired) {
    Set<String> now = ignored(record, desired);
    return record.current().flatMap(StoredObject::applied).orElse(Map.of()).keySet().stream()
        .anyMatch(name -> name.startsWith(IGNORED) && !now.contains(name));
  }

  /**
   * Returns whether a {@code replace_triggered_by} value has changed since the last apply, or is
   * unknown. A newly added entry triggers nothing.
   */
  static boolean isTriggered(ResourceRecord record, DesiredState desired) {
    Map<String, String> applied = record.current().flatMap(StoredObject::applied).orElse(Map.of());
    return desired.triggers().entrySet().stream()
        .anyMatch(
            trigger -> {
              String last = applied.get(TRIGGER + trigger.getKey());
              return last != null && !last.equals(digest(record, trigger.getValue()));
            });
  }

  private static String digest(ResourceRecord record, Value trigger) {
    return Digests.of(record.digestKey(), Canonical.text(trigger)).substring(0, 16);
  }

  /** Returns digests without those of triggers and of ignored places. */
  static Map<String, String> ofArguments(Map<String, String> digests) {
    Map<String, String> arguments = new HashMap<>(digests);
    arguments.keySet().removeIf(name -> name.startsWith(TRIGGER) || name.startsWith(IGNORED));
    return arguments;
  }

  /**
   * Returns the digests to store once an existing object has converged. An argument under {@code
   * ignore_changes} keeps its old digest, so its edit still counts as one when it is no longer
   * ignored, unless it has drifted since.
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
   * Marks the digests of drifted arguments. Once the drifted values are stored, only these marks
   * tell drift from an edit.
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
