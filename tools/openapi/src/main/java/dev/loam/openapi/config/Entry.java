package dev.loam.openapi.config;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A map in the author's file, such as one resource's or one field's, whose keys and values have
 * been checked.
 *
 * @param defaults the map that gives what this one leaves out
 */
public record Entry(Syntax.Mapping yaml, Optional<Entry> defaults) {
  /** The entry that says nothing. */
  public static final Entry EMPTY =
      new Entry(new Syntax.Mapping(Map.of(), new SourceLocation(Config.FILE, 0)), Optional.empty());

  /** Returns what is under a key, which may be a null. */
  public Optional<Syntax> get(String key) {
    return Optional.ofNullable(yaml.entries().get(key))
        .map(Syntax.Entry::value)
        .or(() -> defaults.flatMap(entry -> entry.get(key)));
  }

  /** Returns the text under a key, as it was typed. */
  public Optional<String> text(String key) {
    return get(key).map(value -> ((Syntax.Scalar) value).text());
  }

  /** Returns the truth under a key. */
  public Optional<Boolean> flag(String key) {
    return get(key).map(value -> Scalars.bool(value, key));
  }

  /** Returns the texts under a key. */
  public List<String> texts(String key) {
    return get(key).stream()
        .flatMap(value -> value.oneOrMany().stream())
        .map(each -> each.scalar("each of " + key))
        .toList();
  }

  /** Returns the map under a key. */
  public Optional<Entry> map(String key) {
    return get(key).map(value -> new Entry(value.mapping(key), Optional.empty()));
  }

  /** Returns its own keys. */
  public Set<String> keys() {
    return yaml.entries().keySet();
  }

  /** Returns the error for a mistake under a key, or else in this map. */
  public Failure mistake(String key, String problem) {
    return get(key).orElse(yaml).place().mistake(problem);
  }
}
