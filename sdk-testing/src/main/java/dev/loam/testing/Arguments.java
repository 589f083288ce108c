package dev.loam.testing;

import dev.loam.api.Secret;
import dev.loam.schema.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a test passes into what a user would write. */
final class Arguments {
  private Arguments() {}

  static Value of(Map<?, ?> arguments) {
    return Value.fromJava(plain(arguments));
  }

  private static @Nullable Object plain(@Nullable Object given) {
    if (given instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(String.valueOf(key), plain(entry)));
      return entries;
    } else if (given instanceof Collection<?> elements) {
      return elements.stream().map(Arguments::plain).toList();
    } else if (given instanceof Enum<?> constant) {
      return AuthorModels.constant(constant);
    } else if (given instanceof Secret<?> secret) {
      return plain(secret.reveal());
    } else if (given instanceof Optional<?> optional) {
      return plain(optional.orElse(null));
    }
    return given == null || isLeftToValue(given) ? given : given.toString();
  }

  /**
   * {@link Value#fromJava} converts these, or refuses them since their text is not their content.
   */
  private static boolean isLeftToValue(Object given) {
    return Stream.of(
                Value.class,
                Number.class,
                Boolean.class,
                OptionalInt.class,
                OptionalLong.class,
                OptionalDouble.class)
            .anyMatch(type -> type.isInstance(given))
        || given.getClass().isArray()
        || given.getClass().getPackageName().equals(Secret.class.getPackageName());
  }
}
