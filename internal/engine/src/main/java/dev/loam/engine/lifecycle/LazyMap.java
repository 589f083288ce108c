package dev.loam.engine.lifecycle;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sorted map that works out each value when it is first asked for. */
public final class LazyMap<V> extends AbstractMap<String, V> {
  private final Set<String> keys;
  private final Function<String, V> compute;
  private final Map<String, V> values = new ConcurrentHashMap<>();

  /** Makes a map with some keys. */
  public LazyMap(Collection<String> keys, Function<String, V> compute) {
    this.keys = Collections.unmodifiableSet(new TreeSet<>(keys));
    this.compute = compute;
  }

  @Override
  public @Nullable V get(Object key) {
    return keys.contains(key) ? values.computeIfAbsent((String) key, compute) : null;
  }

  @Override
  public boolean containsKey(Object key) {
    return keys.contains(key);
  }

  @Override
  public Set<String> keySet() {
    return keys;
  }

  @Override
  public Set<Map.Entry<String, V>> entrySet() {
    Map<String, V> all = new LinkedHashMap<>();
    keys.forEach(key -> all.put(key, values.computeIfAbsent(key, compute)));
    return Collections.unmodifiableMap(all).entrySet();
  }
}
