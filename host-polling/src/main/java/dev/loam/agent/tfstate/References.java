package dev.loam.agent.tfstate;

import dev.loam.engine.value.Documents;
import dev.loam.engine.value.SecretPaths;
import dev.loam.reconciler.tfstate.StateArguments;
import dev.loam.reconciler.tfstate.TerraformState;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the attribute of a dependency that an argument's value plainly is. A wrong reference would
 * spread a later edit to an unrelated object, so a value that many things could have stays a
 * literal.
 */
final class References {
  /** A shorter result, such as a status or a size, says too little. */
  private static final int SHORTEST_RESULT = 8;

  private static final Pattern NAMES_ITS_OBJECT = Pattern.compile("(.*[._])?(id|name|filename)");

  /**
   * An attribute that has some value.
   *
   * @param isGiven whether that object has the value among its arguments, and did not make it
   */
  record Source(
      TerraformState.Entry entry,
      String attribute,
      boolean isArgument,
      boolean isGiven,
      boolean isSecret) {}

  private final StateArguments stored;
  private final Map<String, List<TerraformState.Entry>> byDeclared;
  private final Map<String, Map<String, List<Source>>> sources = new HashMap<>();

  References(StateArguments stored, Map<String, List<TerraformState.Entry>> byDeclared) {
    this.stored = stored;
    this.byDeclared = byDeclared;
  }

  /** Returns the source of a string at some place in an object's arguments. */
  Optional<Source> find(
      TerraformState.Entry user, StateArguments.Place place, String text, boolean isSecret) {
    // Two objects are often given one name, without either taking it from the other.
    boolean isOwnName = place.path().equals("name") || place.path().endsWith(".name");
    List<Source> found =
        user.dependencies().stream()
            .distinct()
            .filter(other -> !other.equals(user.declared()))
            .flatMap(
                other ->
                    sources
                        .computeIfAbsent(other, this::index)
                        .getOrDefault(text, List.of())
                        .stream())
            .filter(
                source ->
                    source.isSecret() == isSecret && !(isOwnName && source.isGiven() && !isSecret))
            .toList();
    // A state lists indirect dependencies too, and the value is from the one that had it first.
    Set<String> declared =
        found.stream().map(source -> source.entry().declared()).collect(Collectors.toSet());
    List<Source> first =
        found.stream()
            .filter(
                source ->
                    !isSecret
                        || source.entry().dependencies().stream().noneMatch(declared::contains))
            .toList();
    return !isSecret
            && first.stream().map(source -> source.entry().address()).distinct().count() > 1
        ? Optional.empty()
        : first.stream()
            .min(
                Comparator.comparing((Source source) -> !source.isArgument())
                    .thenComparing(source -> !place.path().endsWith(source.attribute()))
                    .thenComparing(source -> source.attribute().length()));
  }

  private Map<String, List<Source>> index(String declared) {
    Map<String, List<Source>> byValue = new HashMap<>();
    for (TerraformState.Entry entry : byDeclared.getOrDefault(declared, List.of())) {
      Value state = stored.state(entry).orElse(null);
      // The key of a plain reference has no escapes.
      if (state == null || !JsonValues.bare(entry.key()).matches("[^\"'\\\\{}\\p{Cntrl}]*")) {
        continue;
      }
      Schema schema = stored.type(entry).schema();
      Set<String> paths = new HashSet<>(entry.sensitive());
      paths.addAll(SecretPaths.marked(schema, state, ""));
      Map<StateArguments.Place, Value> arguments = strings(stored.of(entry));
      Set<Value> given = Set.copyOf(arguments.values());
      strings(state)
          .forEach(
              (place, value) -> {
                boolean isSecret = stored.isSecret(paths, place.path(), value);
                boolean isArgument = arguments.containsKey(place);
                if (isSecret
                    || NAMES_ITS_OBJECT.matcher(place.text()).matches()
                    || (!given.contains(value) && value.asString().length() >= SHORTEST_RESULT)) {
                  byValue
                      .computeIfAbsent(value.asString(), any -> new ArrayList<>())
                      .add(
                          new Source(
                              entry, place.text(), isArgument, given.contains(value), isSecret));
                }
              });
    }
    return byValue;
  }

  /**
   * Returns the strings that a reference can pick: none is in a set, or at a place in a list that
   * may shift.
   */
  private static Map<StateArguments.Place, Value> strings(Value object) {
    Map<StateArguments.Place, Value> strings = new LinkedHashMap<>();
    StateArguments.replace(
        StateArguments.Place.ROOT,
        object,
        (place, value) -> {
          if (Documents.isText(value)
              && !value.asString().isEmpty()
              && !place.text().matches(".*[\"'].*")) {
            strings.put(place, value);
          }
          return Optional.of(value)
              .filter(
                  any ->
                      value.kind() == Type.Kind.SET
                          || (value.hasElements() && value.elements().size() > 1));
        });
    return strings;
  }
}
