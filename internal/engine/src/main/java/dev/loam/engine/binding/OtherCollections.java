package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import dev.loam.schema.AttributePath;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * The JDK's sorted collections and Guava's immutable ones, which are stored as the plain list, set
 * or map that they are copied from. Guava is the provider's own, so it is reached by reflection.
 */
final class OtherCollections {
  private static final String GUAVA = "com.google.common.collect.";
  private static final Set<Class<?>> SORTED =
      Set.of(SortedSet.class, NavigableSet.class, SortedMap.class, NavigableMap.class);

  private OtherCollections() {}

  static boolean includes(Class<?> type) {
    return SORTED.contains(type) || isGuava(type, "Immutable(List|(Sorted)?Set|(Sorted|Bi)?Map)");
  }

  static boolean isMultimap(Class<?> type) {
    return isGuava(type, "(Immutable)?(List|Set)?Multimap");
  }

  private static boolean isGuava(Class<?> type, String names) {
    return type.getName().equals(GUAVA + type.getSimpleName())
        && type.getSimpleName().matches(names);
  }

  /** Returns the binding of such a type, given that of the plain collection. */
  static Binding copying(Class<?> type, Binding plain) {
    return converting(plain, UnaryOperator.identity(), items -> copy(type, items));
  }

  /** Returns the binding of a multimap, given that of a map of collections. */
  static Binding multimap(Class<?> type, Binding plain) {
    return converting(
        plain,
        multimap ->
            Binding.attempt(AttributePath.ROOT, () -> type.getMethod("asMap").invoke(multimap)),
        map -> Binding.attempt(AttributePath.ROOT, () -> newMultimap(type, (Map<?, ?>) map)));
  }

  private static Binding converting(
      Binding plain, UnaryOperator<Object> toPlain, UnaryOperator<Object> fromPlain) {
    return plain.wrapped(
        (java, path) -> plain.encode(toPlain.apply(java), path),
        (value, path) -> fromPlain.apply(plain.decoder().decode(value, path)),
        fromPlain.apply(requireNonNull(plain.absent())));
  }

  private static Object copy(Class<?> type, Object items) {
    if (SORTED.contains(type)) {
      return items instanceof Map<?, ?> map
          ? Collections.unmodifiableNavigableMap(new TreeMap<>(map))
          : Collections.unmodifiableNavigableSet(new TreeSet<>((Collection<?>) items));
    }
    Class<?> from = items instanceof Map ? Map.class : Collection.class;
    return Binding.attempt(
        AttributePath.ROOT, () -> type.getMethod("copyOf", from).invoke(null, items));
  }

  private static Object newMultimap(Class<?> type, Map<?, ?> map)
      throws ReflectiveOperationException {
    String name = GUAVA + "Immutable" + type.getSimpleName().replace("Immutable", "");
    Object builder =
        Class.forName(name, true, type.getClassLoader()).getMethod("builder").invoke(null);
    Method putAll = builder.getClass().getMethod("putAll", Object.class, Iterable.class);
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      putAll.invoke(builder, entry.getKey(), entry.getValue());
    }
    return builder.getClass().getMethod("build").invoke(builder);
  }
}
