package dev.loam.reconciler.record;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The stored form of a {@link ResourceRecord}, which every later release must be able to read. */
public final class RecordJson {
  private static final long FORMAT = 3;

  private RecordJson() {}

  /** Returns a record as JSON. */
  public static String print(ResourceRecord record) {
    ResourceRecord.Origin origin = record.origin();
    Policy policy = record.policy();
    return new JsonObject()
        .put("format", FORMAT)
        .put("type", record.type())
        .put("provider", origin.provider())
        .put("provider_version", origin.providerVersion())
        .put("target", origin.target())
        .put("settings_digest", origin.settingsDigest())
        .put("config_digest", origin.configDigest())
        .put("depends_on", new TreeSet<>(policy.dependsOn()))
        .put("protect", policy.protect())
        .put("replace_on_drift", policy.replaceOnDrift())
        .put("create_before_destroy", policy.createBeforeDestroy())
        .put("file", policy.file())
        .put("on_remove", policy.onRemove().name().toLowerCase(Locale.ROOT))
        .put("sensitive", new TreeSet<>(policy.sensitive()))
        .put("current", record.current().map(RecordJson::print).orElse(null))
        .put(
            "intent",
            record
                .intent()
                .map(
                    intent ->
                        new JsonObject()
                            .put("key", intent.key())
                            .put("started_at", intent.startedAt())
                            .put("config", print(intent.config()))
                            .put("absent_before", intent.absentBefore())
                            .put("accepted", intent.accepted() ? true : null)
                            .put("deposes", intent.deposes() ? true : null)
                            .put("failures", intent.failed() ? (Object) intent.failures() : null))
                .orElse(null))
        .put("deposed", record.deposed().stream().map(RecordJson::print).toList())
        .put("original", record.original().map(RecordJson::print).orElse(null))
        .put("digest_key", record.digestKey())
        .toString();
  }

  private static JsonObject print(StoredObject object) {
    // State stays text inside the record, so that nothing parses it before its provider does.
    return new JsonObject()
        .put("schema_version", object.version())
        .put("state", object.state())
        .put("private", Base64.getEncoder().encodeToString(object.privateData().toArray()))
        .put("identity_version", object.identityVersion())
        .put("identity", object.identity())
        .put(
            "marks",
            object.marks().stream()
                .sorted()
                .map(mark -> mark.name().toLowerCase(Locale.ROOT))
                .toList())
        .put("applied", object.applied().orElse(null))
        .put("unseen_since", object.unseenSince().orElse(null));
  }

  /**
   * Reads a record.
   *
   * @param place names the record in errors
   * @throws Failure if it is damaged, or of a newer format
   */
  public static ResourceRecord parse(String text, String place) {
    try {
      Value json = Json.parse(text);
      long format = json.get("format").asNumber().longValueExact();
      if (format < 1 || format > FORMAT) {
        throw Failure.of(
            "State from a newer Loam",
            "The record of "
                + place
                + " has format "
                + json.get("format")
                + ", and this Loam reads formats up to "
                + FORMAT
                + ". It was left untouched; use a later Loam.");
      }
      json = format == 1 ? fromFormat1(json) : json;
      return new ResourceRecord(
          common(json.get("type")),
          new ResourceRecord.Origin(
              common(json.get("provider")),
              common(json.get("provider_version")),
              texts(json.get("target"), RecordJson::common),
              json.get("settings_digest").asString(),
              json.get("config_digest").asString()),
          new Policy(
              strings(json.get("depends_on")),
              json.get("protect").asBoolean(),
              json.get("replace_on_drift").asBoolean(),
              format >= 3 && json.get("create_before_destroy").asBoolean(),
              Policy.OnRemove.valueOf(json.get("on_remove").asString().toUpperCase(Locale.ROOT)),
              strings(json.get("sensitive")),
              common(json.get("file"))),
          optional(json, "current").map(RecordJson::object),
          optional(json, "intent")
              .map(
                  intent ->
                      new ResourceRecord.Intent(
                          intent.get("key").asString(),
                          Instant.parse(intent.get("started_at").asString()),
                          object(intent.get("config")),
                          intent.get("absent_before").asBoolean(),
                          intent.get("deposes").equals(Value.of(true)),
                          optional(intent, "failures")
                              .map(count -> count.asNumber().intValueExact())
                              .orElse(0),
                          intent.get("accepted").equals(Value.of(true)))),
          json.get("deposed").elements().stream().map(RecordJson::object).toList(),
          optional(json, "original").map(RecordJson::object),
          json.get("digest_key").asString());
    } catch (IllegalArgumentException
        | IllegalStateException
        | ArithmeticException
        | DateTimeException e) {
      throw Failure.of(
          "Damaged state",
          "The record of "
              + place
              + " cannot be read ("
              + e.getMessage()
              + "). Nothing was changed; restore the state from a backup.");
    }
  }

  private static StoredObject object(Value json) {
    return new StoredObject(
        json.get("schema_version").asNumber().longValueExact(),
        json.get("state").asString(),
        Bytes.of(Base64.getDecoder().decode(json.get("private").asString())),
        json.get("identity_version").asNumber().longValueExact(),
        common(json.get("identity")),
        strings(json.get("marks")).stream()
            .map(mark -> StoredObject.Mark.valueOf(mark.toUpperCase(Locale.ROOT)))
            .collect(Collectors.toUnmodifiableSet()),
        optional(json, "unseen_since").map(time -> Instant.parse(time.asString())),
        optional(json, "applied").map(applied -> texts(applied, Value::asString)));
  }

  /**
   * Format 1 has one digest for the whole configuration, and none for each argument. The first pass
   * that converges adds those. Its digests are of the same canonical text, so they hold.
   */
  private static Value fromFormat1(Value json) {
    Value current = json.get("current");
    Value intent = json.get("intent");
    boolean neverMatched =
        json.get("original").isPresent() && json.get("config_digest").asString().isEmpty();
    return json.with("settings_digest", Value.of(""))
        .with("replace_on_drift", Value.of(false))
        .with("file", Value.of(""))
        .with("current", objectFromFormat1(current, neverMatched))
        .with("original", objectFromFormat1(json.get("original"), false))
        .with("deposed", JsonValues.each(json.get("deposed"), old -> objectFromFormat1(old, false)))
        .with(
            "intent",
            intent.isNull()
                ? intent
                : intent.with("config", objectFromFormat1(intent.get("config"), false)));
  }

  private static Value objectFromFormat1(Value object, boolean neverMatched) {
    if (object.isNull()) {
      return object;
    }
    List<String> marks =
        object.get("tainted").asBoolean()
            ? List.of("tainted")
            : neverMatched ? List.of("unconfirmed") : List.of();
    return object.with("marks", Value.fromJava(marks));
  }

  private static Map<String, String> texts(Value object, Function<Value, String> text) {
    return object.entries().entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> text.apply(entry.getValue())));
  }

  /**
   * Returns one copy of a text that most records have alike, since a host keeps them all in memory.
   */
  private static String common(Value text) {
    return text.asString().intern();
  }

  private static Optional<Value> optional(Value json, String name) {
    return Optional.of(json.get(name)).filter(Value::isPresent);
  }

  private static Set<String> strings(Value array) {
    return array.elements().stream().map(Value::asString).collect(Collectors.toUnmodifiableSet());
  }
}
