package dev.loam.engine.reconcile;

import dev.loam.engine.plan.Meaning;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The settings of a provider configuration that say which system it points at. */
final class Target {
  private record Setting(String meaning, Set<String> texts, boolean secret) {}

  private final Map<String, Setting> settings = new TreeMap<>();

  /** Takes those of some settings that identify the target and are known. */
  Target(Schema schema, Value object) {
    collect(schema, object, "", false);
  }

  /**
   * Returns the settings to record, with a keyed digest for each that is secret or has one of
   * {@code secrets} in it.
   */
  Map<String, String> recorded(String digestKey, Set<String> secrets) {
    Map<String, String> recorded = new TreeMap<>();
    settings.forEach((name, setting) -> recorded.put(name, shown(setting, digestKey, secrets)));
    return recorded;
  }

  /**
   * Describes each setting that differs from those recorded. One that has only become secret, or
   * ceased to be, does not.
   */
  List<String> changesFrom(Map<String, String> recorded, String digestKey, Set<String> secrets) {
    List<String> changes = new ArrayList<>();
    settings.forEach(
        (name, setting) -> {
          String before = recorded.getOrDefault(name, setting.meaning());
          if (!before.equals(setting.meaning()) && !before.equals(digest(digestKey, setting))) {
            changes.add(
                name + " was " + before + " and is now " + shown(setting, digestKey, secrets));
          }
        });
    return changes;
  }

  private static String shown(Setting setting, String digestKey, Set<String> secrets) {
    return setting.secret()
            || setting.texts().stream().anyMatch(text -> secrets.stream().anyMatch(text::contains))
        ? digest(digestKey, setting)
        : setting.meaning();
  }

  private static String digest(String key, Setting setting) {
    return "(sensitive " + Digests.of(key, setting.meaning()).substring(0, 12) + ")";
  }

  private void collect(Schema schema, Value object, String prefix, boolean secret) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (attribute.identifiesTarget() && value.isWhollyKnown()) {
        settings.put(
            prefix + attribute.name(),
            new Setting(
                Meaning.of(attribute, value).toString(),
                Sensitivity.texts(value),
                secret || Sensitivity.holdsSecret(attribute)));
      } else if (attribute.isNested()
          && attribute.nested().contains(Attribute::identifiesTarget)
          && !value.isUnknown()) {
        Elements elements = Elements.of(attribute, value);
        // An absent object still has a target, its members' nulls, so that adding it is a change.
        for (int i = 0; i < Math.max(1, elements.size()); i++) {
          collect(
              attribute.nested(),
              i < elements.size() ? elements.get(i) : Value.nullOf(attribute.nested().type()),
              prefix + attribute.name() + (i == 0 ? "." : "[" + i + "]."),
              secret || Sensitivity.isSecret(attribute));
        }
      }
    }
  }
}
