package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The types that hold one value or none: the JDK's four, and Guava's. */
final class Optionals {
  private static final String GUAVA = "com.google.common.base.Optional";
  private static final Map<Type, Type> PRIMITIVE =
      Map.of(
          OptionalInt.class, Integer.class,
          OptionalLong.class, Long.class,
          OptionalDouble.class, Double.class);

  private Optionals() {}

  /** Returns the type inside an optional, and any other type as it is. */
  static Type content(Type type) {
    return type instanceof ParameterizedType generic && isOptional(Reflection.raw(type))
        ? generic.getActualTypeArguments()[0]
        : PRIMITIVE.getOrDefault(type, type);
  }

  static boolean isOptional(Class<?> type) {
    return type == Optional.class || PRIMITIVE.containsKey(type) || guava(type) != null;
  }

  /** Returns whether an object is an optional of any kind. */
  static boolean isInstance(@Nullable Object java) {
    return java != null && isOptional(java.getClass());
  }

  static Object wrap(Class<?> type, @Nullable Object content) {
    if (type == Optional.class) {
      return Optional.ofNullable(content);
    } else if (type == OptionalInt.class) {
      return content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
    } else if (type == OptionalLong.class) {
      return content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
    } else if (type == OptionalDouble.class) {
      return content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
    }
    return Binding.attempt(
        AttributePath.ROOT,
        () -> type.getMethod("fromNullable", Object.class).invoke(null, content));
  }

  /** Returns what is in an optional, and any other object as it is. */
  static @Nullable Object unwrap(Object java) {
    if (java instanceof Optional<?> optional) {
      return optional.orElse(null);
    } else if (java instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    } else if (java instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    } else if (java instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    Class<?> guava = guava(java.getClass());
    return guava == null
        ? java
        : unwrap(
            Binding.attempt(
                AttributePath.ROOT,
                () -> Optional.ofNullable(guava.getMethod("orNull").invoke(java))));
  }

  private static @Nullable Class<?> guava(@Nullable Class<?> type) {
    return type == null || type.getName().equals(GUAVA) ? type : guava(type.getSuperclass());
  }
}
