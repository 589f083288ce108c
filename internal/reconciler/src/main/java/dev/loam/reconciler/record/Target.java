package dev.loam.reconciler.record;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.Uris;
import dev.loam.reconciler.change.Digests;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What says which system a provider configuration points at: the id that the system gives or else
 * the settings that identify it, and the working directory for an object that has a relative path.
 */
public final class Target {
  private static final String DIRECTORY = "the working directory";
  private static final String ID = "the system's id";

  /** Where a URL may have a credential: its login, and its query or its JDBC parameters. */
  private static final Pattern CREDENTIALS =
      Pattern.compile("(?<=://)[^/\\s\"]+(?=@)|(?<=[?#;])[^\\s\"]+");

  /** {@code formerMeaning} is how a record of format 1 has it. */
  private record Setting(String meaning, String formerMeaning, Set<String> texts, boolean secret) {}

  private final Map<String, Setting> settings;
  private final Set<String> secretSettings;
  private final String directory;
  private final Optional<String> id;

  /** Takes those of some settings that identify the target and are known. */
  public Target(Schema schema, Value object, Value workingDirectory) {
    directory = Canonical.text(workingDirectory);
    settings = new TreeMap<>();
    secretSettings = Sensitivity.secrets(schema, object);
    id = Optional.empty();
    collect(schema, object, "", false);
  }

  private Target(Target from, Optional<String> id) {
    settings = from.settings;
    secretSettings = from.secretSettings;
    directory = from.directory;
    this.id = id;
  }

  /** Returns this with the id that the system itself gives, if it gives one. */
  public Target withId(Optional<String> given) {
    return new Target(this, given);
  }

  public String fingerprint() {
    return id.orElseGet(this::canonicalText);
  }

  public boolean hasIdOf(Target other) {
    return id.isPresent() && id.equals(other.id);
  }

  /** Returns whether the system has said that it is the one that a record's objects are in. */
  public boolean isConfirmedFor(ResourceRecord record) {
    return id.isPresent() && id.get().equals(record.origin().target().get(ID));
  }

  /**
   * Returns the target to record, with a keyed digest for each setting that is secret or has one of
   * {@code secrets} in it.
   */
  public Map<String, String> recorded(
      String digestKey, Set<String> secrets, boolean hasRelativePath) {
    Map<String, String> recorded = new TreeMap<>();
    settings.forEach((name, setting) -> recorded.put(name, stored(setting, digestKey, secrets)));
    id.ifPresent(given -> recorded.put(ID, given));
    if (hasRelativePath) {
      recorded.put(DIRECTORY, directory);
    }
    return recorded;
  }

  /** Returns the settings as one text, <code>{a=1, b="x"}</code>, for a digest that is stored. */
  public String canonicalText() {
    return settings.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + shown(entry.getValue(), "target", Set.of()))
        .collect(joining(", ", "{", "}"));
  }

  /**
   * Describes each part that differs from what a record has. A setting that has only become secret,
   * or ceased to be, does not.
   */
  public List<String> changesFrom(ResourceRecord record, Set<String> secrets) {
    Map<String, String> recorded = record.origin().target();
    String key = record.digestKey();
    List<String> changes = new ArrayList<>();
    if (id.isPresent() && recorded.containsKey(ID)) {
      if (!isConfirmedFor(record)) {
        changes.add(change(ID, recorded.getOrDefault(ID, ""), id.get()));
      }
    } else {
      settings.forEach(
          (name, setting) -> {
            String before = recorded.getOrDefault(name, setting.meaning());
            if (Stream.of(setting.meaning(), setting.formerMeaning())
                .noneMatch(now -> before.equals(now) || before.endsWith(digest(key, now)))) {
              changes.add(change(name, before, stored(setting, key, secrets)));
            }
          });
    }
    if (!recorded.getOrDefault(DIRECTORY, directory).equals(directory)) {
      changes.add(change(DIRECTORY, recorded.getOrDefault(DIRECTORY, ""), directory));
    }
    return changes;
  }

  private String change(String name, String before, String now) {
    return name + " was " + masked(before) + " and is now " + masked(now);
  }

  /**
   * Returns a setting's value without a URL's credentials, and without any secret setting in it.
   */
  private String masked(String value) {
    return Redactor.redact(withoutCredentials(value), secretSettings);
  }

  private static String withoutCredentials(String value) {
    String readable = Uris.readable(value);
    return readable.contains(":/")
        ? CREDENTIALS.matcher(readable).replaceAll(Redactor.MASK)
        : readable;
  }

  /** A URL that may hold a credential is stored without it, followed by a digest of the whole. */
  private static String stored(Setting setting, String digestKey, Set<String> secrets) {
    String shown = shown(setting, digestKey, secrets);
    String safe = withoutCredentials(shown);
    return safe.equals(Uris.readable(shown)) ? shown : safe + " " + digest(digestKey, shown);
  }

  private static String shown(Setting setting, String digestKey, Set<String> secrets) {
    return setting.secret()
            || setting.texts().stream().anyMatch(text -> secrets.stream().anyMatch(text::contains))
        ? digest(digestKey, setting.meaning())
        : setting.meaning();
  }

  private static String digest(String key, String meaning) {
    return "(sensitive " + Digests.of(key, meaning).substring(0, 12) + ")";
  }

  private void collect(Schema schema, Value object, String prefix, boolean secret) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (attribute.identifiesTarget() && value.isWhollyKnown()) {
        settings.put(
            prefix + attribute.name(),
            new Setting(
                Canonical.text(SemanticEquality.of(attribute, value)),
                Canonical.text(SemanticEquality.of(Uris.asInFormat1(attribute), value)),
                Sensitivity.texts(value),
                secret || Sensitivity.holdsSecret(attribute)));
      } else if (attribute.isNested()
          && attribute.nested().contains(Attribute::identifiesTarget)
          && !value.isUnknown()) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        // A missing block counts as one whose settings are all null, so that adding it changes the
        // target.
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
