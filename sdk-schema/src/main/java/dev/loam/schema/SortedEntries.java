package dev.loam.schema;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map in key order. Values are made by the million, and two arrays cost a fraction of
 * a tree.
 */
final class SortedEntries<T> extends AbstractMap<String, T> {
  private final String[] keys;
  private final List<T> values;

  /** Takes keys that are in order and distinct. */
  private SortedEntries(String[] keys, List<T> values) {
    this.keys = keys;
    this.values = values;
  }

  /**
   * Copies a map, with its keys in Unicode form NFC. That is quickest for one that is in order
   * already.
   *
   * @throws IllegalArgumentException if two keys are then the same
   */
  static <T> SortedEntries<T> of(Map<String, T> entries) {
    if (entries instanceof SortedEntries<T> sorted) {
      return sorted;
    }
    String[] keys = new String[entries.size()];
    List<T> values = new ArrayList<>(keys.length);
    boolean ordered = true;
    for (Map.Entry<String, T> entry : entries.entrySet()) {
      int at = values.size();
      keys[at] = Text.normalize(entry.getKey());
      ordered = ordered && (at == 0 || keys[at - 1].compareTo(keys[at]) < 0);
      values.add(requireNonNull(entry.getValue(), keys[at]));
    }
    if (ordered) {
      return new SortedEntries<>(keys, Collections.unmodifiableList(values));
    }
    Map<String, T> sorted = new TreeMap<>();
    for (int i = 0; i < keys.length; i++) {
      if (sorted.put(keys[i], values.get(i)) != null) {
        throw new IllegalArgumentException(
            "two keys are the same text once normalised to Unicode NFC");
      }
    }
    return new SortedEntries<>(sorted.keySet().toArray(keys), List.copyOf(sorted.values()));
  }

  /** Returns a map with the same keys, and a value made from each key's source. */
  <S, U> SortedEntries<U> with(Collection<S> sources, Function<S, U> convert) {
    List<U> converted = new ArrayList<>(keys.length);
    for (S source : sources) {
      converted.add(requireNonNull(convert.apply(source), keys[converted.size()]));
    }
    return new SortedEntries<>(keys, Collections.unmodifiableList(converted));
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // A schema and its values mostly share their names' strings.
  public @Nullable T get(@Nullable Object key) {
    for (int i = 0; keys.length <= 32 && i < keys.length; i++) {
      if (keys[i] == key) {
        return values.get(i);
      }
    }
    int at = key instanceof String text ? Arrays.binarySearch(keys, text) : -1;
    return at < 0 ? null : values.get(at);
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public int size() {
    return keys.length;
  }

  @Override
  public Collection<T> values() {
    return values;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super T> action) {
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values.get(i));
    }
  }

  @Override
  public Set<Entry<String, T>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return keys.length;
      }

      @Override
      public Iterator<Entry<String, T>> iterator() {
        return new AbstractList<Entry<String, T>>() {
          @Override
          public int size() {
            return keys.length;
          }

          @Override
          public Entry<String, T> get(int index) {
            return Map.entry(keys[index], values.get(index));
          }
        }.iterator();
      }
    };
  }
}
