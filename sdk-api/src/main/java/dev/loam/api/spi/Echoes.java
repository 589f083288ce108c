package dev.loam.api.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Tells what a server has lost from what it never gives back, by remembering a digest of each place
 * and value that it has echoed. The value is part of it because many servers leave out a false or
 * an empty value.
 */
public final class Echoes {
  private static final String KEY = "loam.echoed";

  private final Map<String, String> privateState;
  private final Set<String> before;
  private final Set<String> now = new TreeSet<>();

  /** Starts a read with what an object's private state remembers. */
  public Echoes(Map<String, String> privateState) {
    this.privateState = privateState;
    before = new HashSet<>(List.of(privateState.getOrDefault(KEY, "").split(" ")));
  }

  /** Returns an object as the server has it. */
  public Value follow(Value wanted, Value given, boolean secret) {
    return follow(wanted, given, secret, AttributePath.ROOT);
  }

  /** Ends the read, and remembers what came back in it. */
  public void save() {
    privateState.put(KEY, String.join(" ", now));
  }

  /** Returns the value at a place as the server has it, or a null for what has been lost. */
  public Value follow(Value wanted, Value given, boolean secret, AttributePath path) {
    if (wanted.hasEntries()
        && !wanted.entries().isEmpty()
        && (given.hasEntries() || given.isNull())) {
      Map<String, Value> entries = new HashMap<>();
      wanted
          .entries()
          .forEach(
              (key, entry) ->
                  entries.put(key, follow(entry, given.get(key), secret, path.key(key))));
      entries
          .entrySet()
          .removeIf(entry -> entry.getValue().isNull() && !wanted.get(entry.getKey()).isNull());
      return Value.object(entries);
    }
    String digest =
        UUID.nameUUIDFromBytes(
                (Canonical.text(path) + "=" + Canonical.text(wanted)).getBytes(UTF_8))
            .toString()
            .replace("-", "")
            .substring(0, 12);
    boolean echoed = before.contains(digest);
    if (echoed) {
      now.add(digest);
    }
    if (wanted.hasElements()
        && given.hasElements()
        && (echoed || !(secret || isShuffle(wanted, given)) || within(wanted, given))) {
      if (within(wanted, given)) {
        now.add(digest);
      }
      return elements(wanted.elements(), given.elements(), secret, path);
    }
    if (given.isPresent() && within(wanted, given)) {
      now.add(digest);
      return wanted;
    }
    return !echoed && (secret || given.isNull() || isShuffle(wanted, given))
        ? wanted
        : shapedLike(wanted, given);
  }

  private Value elements(
      List<Value> wanted, List<Value> given, boolean secret, AttributePath path) {
    return Value.tuple(
        IntStream.range(0, given.size())
            .mapToObj(
                i ->
                    i < wanted.size()
                        ? follow(wanted.get(i), given.get(i), secret, path.index(i))
                        : shapedLike(first(Value.tuple(wanted)), given.get(i)))
            .toList());
  }

  /**
   * What someone else put there is shown by the keys that the user tracks, since its others may be
   * secret.
   */
  private static Value shapedLike(Value example, Value added) {
    if (added.hasElements()) {
      return Value.tuple(
          added.elements().stream().map(element -> shapedLike(first(example), element)).toList());
    }
    if (!added.hasEntries()) {
      return added;
    }
    Map<String, Value> entries = new HashMap<>(added.entries());
    entries.keySet().retainAll(example.hasEntries() ? example.entries().keySet() : Set.of());
    entries.replaceAll((key, entry) -> shapedLike(example.get(key), entry));
    return Value.object(entries);
  }

  private static Value first(Value list) {
    return list.hasElements() && !list.elements().isEmpty() ? list.elements().get(0) : list;
  }

  /** Returns whether they agree on every key that both have. */
  private static boolean within(Value wanted, Value given) {
    if (wanted.hasEntries() && given.hasEntries()) {
      return wanted.entries().entrySet().stream()
          .allMatch(
              entry ->
                  given.get(entry.getKey()).isNull()
                      || within(entry.getValue(), given.get(entry.getKey())));
    }
    if (wanted.hasElements() && given.hasElements()) {
      return wanted.elements().size() == given.elements().size()
          && IntStream.range(0, given.elements().size())
              .allMatch(i -> within(wanted.elements().get(i), given.elements().get(i)));
    }
    return wanted.equals(given);
  }

  private static boolean isShuffle(Value wanted, Value given) {
    if (!wanted.hasElements()
        || !given.hasElements()
        || wanted.elements().size() != given.elements().size()) {
      return false;
    }
    List<Value> left = new ArrayList<>(given.elements());
    return wanted.elements().stream()
        .allMatch(
            element ->
                left.stream()
                    .filter(other -> within(element, other))
                    .findFirst()
                    .map(left::remove)
                    .orElse(false));
  }
}
