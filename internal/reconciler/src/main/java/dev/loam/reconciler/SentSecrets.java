package dev.loam.reconciler;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.NestedObjects;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Notices a write-only value that has changed while its version has not, which no provider would
 * send. The record has a digest of each value, keyed by its path and its version.
 */
final class SentSecrets {
  private record Entry(AttributePath path, Optional<String> trigger, String name, String digest) {}

  private final Map<String, String> before;
  private final List<Entry> stale;
  private final IgnoredChanges ignored;

  SentSecrets(PassContext pass, DesiredState desired, ReadResult read, Change update) {
    before = read.stored().flatMap(StoredObject::applied).orElse(Map.of());
    stale =
        entries(pass, desired.config()).stream()
            .filter(
                entry -> !before.getOrDefault(entry.name(), entry.digest()).equals(entry.digest()))
            // A write-only value that has no version is sent with every update.
            .filter(entry -> entry.trigger().isPresent() || update.action() == Change.Action.NONE)
            .toList();
    ignored = desired.ignoredChanges();
  }

  /** Returns the digests of a configuration's arguments and of its write-only values. */
  static Map<String, String> withArguments(PassContext pass, Value config) {
    Map<String, String> digests =
        new HashMap<>(Digests.ofArguments(pass.record().digestKey(), config));
    entries(pass, config).forEach(entry -> digests.put(entry.name(), entry.digest()));
    return Map.copyOf(digests);
  }

  /** Returns digests in which each value that was not sent is still the old one. */
  Map<String, String> keepUnsent(Map<String, String> digests) {
    Map<String, String> kept = new HashMap<>(digests);
    stale.forEach(entry -> kept.put(entry.name(), requireNonNull(before.get(entry.name()))));
    return Map.copyOf(kept);
  }

  List<Diagnostic> unsent() {
    return stale.stream()
        .filter(entry -> !ignored.covers(entry.path()))
        .map(
            entry ->
                new Diagnostic(
                    "A write-only value is not in sync",
                    entry.path()
                        + " has changed, and the old value is still in force. "
                        + entry
                            .trigger()
                            .map(
                                name ->
                                    "Change "
                                        + name
                                        + " to send it, or leave that out and Loam will.")
                            .orElse("Its provider sends it only with another change."),
                    entry.path()))
        .toList();
  }

  private static List<Entry> entries(PassContext pass, Value config) {
    List<Entry> entries = new ArrayList<>();
    collect(pass.record().digestKey(), pass.type.schema(), config, AttributePath.ROOT, entries);
    return entries;
  }

  private static void collect(
      String key, Schema schema, Value object, AttributePath path, List<Entry> entries) {
    for (Attribute attribute :
        schema.contains(Attribute::isWriteOnly) ? schema.attributes() : List.<Attribute>of()) {
      Value value = object.get(attribute.name());
      AttributePath here = path.attribute(attribute.name());
      if (attribute.isWriteOnly() && value.isPresent() && value.isWhollyKnown()) {
        Optional<String> trigger =
            WriteOnlyValues.triggerOf(schema, attribute.name()).map(Attribute::name);
        String version = trigger.map(name -> Canonical.text(object.get(name))).orElse("");
        entries.add(
            new Entry(
                here,
                trigger,
                "sent " + Digests.of(key, Canonical.text(here) + version).substring(0, 16),
                Digests.of(key, Canonical.text(value)).substring(0, 16)));
      } else if (attribute.isNested()) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        for (int i = 0; i < elements.size(); i++) {
          collect(key, attribute.nested(), elements.get(i), elements.path(here, i), entries);
        }
      }
    }
  }
}
