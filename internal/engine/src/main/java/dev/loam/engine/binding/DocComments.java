package dev.loam.engine.binding;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;

/**
 * The KDoc of a provider's models, which its build has packaged, for what has no
 * {@code @Description}.
 */
public final class DocComments {
  private static final ClassValue<Value> PACKAGED =
      new ClassValue<>() {
        @Override
        protected Value computeValue(Class<?> type) {
          if (!KotlinStructure.isKotlin(type)) {
            return Value.object(Map.of());
          }
          try (InputStream in = type.getResourceAsStream("/" + resource(type.getName()))) {
            return in == null ? Value.object(Map.of()) : Json.parse(in.readAllBytes());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private DocComments() {}

  /**
   * Returns the resource with a class's comments: a JSON object by property, with the class's own
   * under "".
   */
  public static String resource(String className) {
    return "META-INF/loam/kdoc/" + className + ".json";
  }

  static Optional<String> of(Class<?> type, String property) {
    return Optional.of(PACKAGED.get(type).get(property))
        .filter(Value::isPresent)
        .map(Value::asString);
  }
}
