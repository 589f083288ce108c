package dev.loam.api;

import static java.util.Objects.requireNonNull;

import dev.loam.api.spi.Echoes;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A free JSON object of which Loam tracks the keys that the user set.
 *
 * <p>A resource's arguments may have one. A member {@code data} is two attributes: {@code data},
 * and {@code sensitive_data} for the secret keys. Users write each as an object or as JSON text. A
 * key whose value is null counts as not set, except inside a list, which is sent as it is.
 *
 * <p>The maps here hold maps, lists, strings, numbers and booleans, as any JSON library reads and
 * writes them.
 */
public final class Document {
  private static final Value EMPTY = Value.object(Map.of());

  private final Value plain;
  private final Value secrets;

  private Document(Value plain, Value secrets) {
    this.plain = plain;
    this.secrets = secrets;
  }

  /**
   * Returns a document with no secret keys.
   *
   * @throws IllegalArgumentException if it holds an object that {@link Value#fromJava} refuses
   */
  public static Document of(Map<String, ?> plain) {
    return new Document(withoutNullKeys(Value.fromJava(plain)), EMPTY);
  }

  /** Returns this document with other secret keys. */
  public Document withSecrets(Map<String, ?> secrets) {
    return new Document(plain, withoutNullKeys(Value.fromJava(secrets)));
  }

  /** Returns the keys that are not secret. */
  public Map<String, Object> plain() {
    return toMap(plain);
  }

  /** Returns the keys that are secret. */
  public Secret<Map<String, Object>> secrets() {
    return Secret.of(toMap(secrets));
  }

  /**
   * Returns the whole document with its secret keys merged in, for a create or for an update that
   * replaces it whole.
   */
  public Map<String, Object> reveal() {
    return toMap(JsonValues.merge(plain, secrets));
  }

  /**
   * Returns the JSON merge patch (RFC 7386) from {@code prior} to this, with secret keys, and with
   * null for each removed key. Of an object that is removed only the tracked keys are null, since
   * others may have set more.
   */
  public Map<String, @Nullable Object> revealPatchFrom(Document prior) {
    return toMap(
        patch(JsonValues.merge(prior.plain, prior.secrets), JsonValues.merge(plain, secrets)));
  }

  /**
   * Returns this document as the server has it now, for {@code read} to return.
   *
   * <p>Keys that the server adds are left out. A key that is missing, a list in another order and a
   * secret with another value are drift only if the server once gave them back as they are here.
   * The context's private state remembers that, under {@code loam.echoed}.
   *
   * @param answer the whole object from the server
   */
  public Document observe(Map<String, ?> answer, Context context) {
    Value given = JsonValues.withoutNulls(Value.fromJava(answer));
    Echoes echoes = new Echoes(context.privateState());
    Document observed =
        new Document(echoes.follow(plain, given, false), echoes.follow(secrets, given, true));
    echoes.save();
    return observed;
  }

  private static Value withoutNullKeys(Value value) {
    if (!value.hasEntries()) {
      return value;
    }
    Map<String, Value> entries = new HashMap<>(value.entries());
    entries.values().removeIf(Value::isNull);
    return JsonValues.each(Value.object(entries), Document::withoutNullKeys);
  }

  private static Value patch(Value before, Value after) {
    if (!before.hasEntries() || !(after.hasEntries() || after.isNull())) {
      return after;
    }
    Map<String, Value> changes = new HashMap<>();
    Stream.of(before, after)
        .filter(Value::hasEntries)
        .flatMap(side -> side.entries().keySet().stream())
        .filter(key -> !before.get(key).equals(after.get(key)))
        .forEach(
            key -> changes.computeIfAbsent(key, same -> patch(before.get(key), after.get(key))));
    // Removing an object that had no tracked keys changes nothing.
    changes
        .entrySet()
        .removeIf(change -> after.get(change.getKey()).isNull() && change.getValue().equals(EMPTY));
    return Value.object(changes);
  }

  @SuppressWarnings("unchecked") // An object always becomes such a map.
  private static Map<String, Object> toMap(Value object) {
    return (Map<String, Object>) requireNonNull(object.toJava());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Document that
        && plain.equals(that.plain)
        && secrets.equals(that.secrets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(plain, secrets);
  }

  /** Prints the keys that are not secret. */
  @Override
  public String toString() {
    return plain.toString();
  }
}
