package dev.loam.testing;

import dev.loam.api.Secret;
import dev.loam.schema.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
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
      map.forEach((key, entry) -> entries.put(key, plain(entry)));
      return entries;
    } else if (given instanceof Collection<?> elements) {
      return elements.stream().map(Arguments::plain).toList();
    } else if (given instanceof Enum<?> constant) {
      return AuthorModels.constant(constant);
    }
    return given instanceof Secret<?> secret ? plain(secret.reveal()) : given;
  }
}
