package dev.loam.expressions.yaml;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** YAML as it was typed. A scalar stays text until the schema says what it is. */
public sealed interface Syntax {
  SourceLocation place();

  default boolean isNull() {
    return false;
  }

  /** Returns this as a mapping, where nothing at all counts as an empty one. */
  default Mapping mapping(String what) {
    if (this instanceof Mapping mapping) {
      return mapping;
    }
    if (isNull()) {
      return new Mapping(Map.of(), place());
    }
    throw place().mistake(what + " must be a map of names to values");
  }

  /** Returns the elements of a sequence, or else this alone, or none for a null. */
  default List<Syntax> oneOrMany() {
    return this instanceof Sequence sequence
        ? sequence.elements()
        : isNull() ? List.of() : List.of(this);
  }

  /** Returns the entry or the element that one step leads to. */
  default Optional<Syntax> member(String step) {
    if (this instanceof Sequence list
        && step.matches("\\d{1,9}")
        && Integer.parseInt(step) < list.elements().size()) {
      return Optional.of(list.elements().get(Integer.parseInt(step)));
    }
    return this instanceof Mapping map
        ? Optional.ofNullable(map.entries().get(step)).map(Entry::value)
        : Optional.empty();
  }

  /**
   * Returns the entries of a mapping or of a list of mappings, as Terraform's JSON syntax allows
   * for labels.
   */
  default List<Entry> labelled(String what) {
    return oneOrMany().stream()
        .flatMap(each -> each.mapping(what).entries().values().stream())
        .toList();
  }

  /** Returns this with each scalar read by its own form. */
  default Value toJson() {
    if (this instanceof Scalar scalar) {
      return Scalars.read(scalar, Type.DYNAMIC);
    }
    return this instanceof Mapping mapping
        ? Value.object(
            mapping.entries().values().stream()
                .collect(Collectors.toMap(Entry::key, entry -> entry.value().toJson())))
        : Value.tuple(oneOrMany().stream().map(Syntax::toJson).toList());
  }

  default String scalar(String what) {
    if (this instanceof Scalar scalar && !isNull()) {
      return scalar.text();
    }
    throw place().mistake(what + " must be a single value");
  }

  /** Text, which is {@code plain} if it was not quoted. */
  record Scalar(String text, boolean plain, SourceLocation place) implements Syntax {
    @Override
    public boolean isNull() {
      return plain
          && (text.isEmpty()
              || text.equals("~")
              || text.equals("null")
              || text.equals("Null")
              || text.equals("NULL"));
    }
  }

  record Sequence(List<Syntax> elements, SourceLocation place) implements Syntax {}

  record Entry(String key, SourceLocation place, Syntax value) {}

  /** Returns this as a mapping, which may also be written as a list of one. */
  default Mapping block(String what) {
    return (this instanceof Sequence list && list.elements().size() == 1
            ? list.elements().get(0)
            : this)
        .mapping(what);
  }

  record Mapping(Map<String, Entry> entries, SourceLocation place) implements Syntax {
    /** Returns the block under a key, or an empty one. */
    public Mapping blockAt(String key) {
      return get(key).map(given -> given.block(key)).orElseGet(() -> new Mapping(Map.of(), place));
    }

    public Optional<Syntax> get(String key) {
      return Optional.ofNullable(entries.get(key))
          .map(Entry::value)
          .filter(value -> !value.isNull());
    }

    public Syntax require(String key, String what) {
      return get(key).orElseThrow(() -> place.mistake(what + " needs " + key));
    }

    public Mapping allowing(Collection<String> keys, String what) {
      for (Entry entry : entries.values()) {
        if (!keys.contains(entry.key())) {
          throw entry
              .place()
              .mistake(what + " has no " + entry.key() + "." + Suggestion.among(keys, entry.key()));
        }
      }
      return this;
    }

    public Mapping without(Collection<String> keys) {
      if (Collections.disjoint(entries.keySet(), keys)) {
        return this;
      }
      Map<String, Entry> rest = new LinkedHashMap<>(entries);
      rest.keySet().removeAll(keys);
      return new Mapping(rest, place);
    }
  }
}
