package dev.loam.reconciler.tfstate;

import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Gives the arguments of a Terraform state's objects, with a stand-in for each secret. Terraform
 * does not mark every copy of a secret, so a string that has one in it is secret too.
 */
public final class StateArguments implements AutoCloseable {
  /** A shorter one, such as a user's name, is found in too many places that are no secret. */
  private static final int SHORTEST = 8;

  private final Set<String> texts = new HashSet<>();
  private final Function<TerraformState.Entry, ProviderSource> providers;
  private final Map<String, Lifecycle> started = new HashMap<>();
  private final Map<String, Value> arguments = new HashMap<>();

  /**
   * Where a value is inside an object.
   *
   * @param text as a user writes it, such as {@code rules[0].port}
   * @param path as one of the {@link SecretPaths}
   */
  public record Place(String text, String path) {
    public static final Place ROOT = new Place("", "");

    Place key(String key) {
      String step =
          key.matches("[A-Za-z_]\\w*")
              ? (text.isEmpty() ? "" : ".") + key
              : key.contains("\"") ? "['" + key + "']" : "[\"" + key + "\"]";
      return new Place(text + step, SecretPaths.child(path, key));
    }
  }

  /** Finds the secrets of a state's objects, given the provider of each. */
  public StateArguments(
      List<TerraformState.Entry> entries,
      Function<TerraformState.Entry, ProviderSource> providers) {
    this.providers = providers;
    for (TerraformState.Entry entry : entries) {
      ResourceType type = type(entry);
      Value state = Json.parse(entry.object().state());
      Set<String> paths = new HashSet<>(entry.sensitive());
      if (entry.object().version() == type.version()) {
        state = StateJson.decode(state, type.schema());
        paths.addAll(SecretPaths.marked(type.schema(), state, ""));
      }
      SecretPaths.texts(paths, state).stream()
          .filter(text -> text.length() >= SHORTEST)
          .forEach(texts::add);
    }
  }

  /**
   * Returns whether the value at a path is secret, given its object's {@link SecretPaths}. An empty
   * one is not.
   */
  public boolean isSecret(Set<String> paths, String path, Value value) {
    boolean isEmpty =
        value.isNull()
            || value.equals(Value.of(""))
            || (value.hasEntries() && value.entries().isEmpty());
    return !isEmpty
        && (SecretPaths.hides(paths, path, value)
            || (Documents.isText(value) && texts.stream().anyMatch(value.asString()::contains)));
  }

  /** Returns an object's state, unless it is of another version of its schema. */
  public Optional<Value> state(TerraformState.Entry entry) {
    ResourceType type = type(entry);
    return Optional.of(entry.object())
        .filter(object -> object.version() == type.version())
        .map(object -> StateJson.decode(Json.parse(object.state()), type.schema()));
  }

  /** Returns the type of an object. */
  public ResourceType type(TerraformState.Entry entry) {
    return providers.apply(entry).schema().resource(entry.type());
  }

  /** Returns an object's arguments. It starts their provider, but does not configure it. */
  public Value of(TerraformState.Entry entry) {
    ProviderSource source = providers.apply(entry);
    return arguments.computeIfAbsent(
        entry.address(),
        address ->
            StoredArguments.of(
                started.computeIfAbsent(source.name(), any -> source.start(Map.of())),
                type(entry),
                entry.object()));
  }

  /**
   * Returns a value with the outermost parts replaced for which {@code standIn} gives something.
   */
  public static Value replace(
      Place place, Value value, BiFunction<Place, Value, Optional<Value>> standIn) {
    Optional<Value> whole = standIn.apply(place, value);
    if (whole.isPresent() || !(value.hasEntries() || value.hasElements())) {
      return whole.orElse(value);
    }
    if (value.hasElements()) {
      return Value.tuple(
          IntStream.range(0, value.elements().size())
              .mapToObj(
                  i ->
                      replace(
                          new Place(place.text() + "[" + i + "]", place.path()),
                          value.elements().get(i),
                          standIn))
              .toList());
    }
    Map<String, Value> entries = new TreeMap<>(value.entries());
    entries.replaceAll((key, entry) -> replace(place.key(key), entry, standIn));
    return Value.object(entries);
  }

  @Override
  public void close() {
    started.values().forEach(Lifecycle::close);
  }
}
