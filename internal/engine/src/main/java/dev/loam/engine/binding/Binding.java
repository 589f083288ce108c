package dev.loam.engine.binding;

import dev.loam.api.ProviderException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one Java type is stored.
 *
 * @param absent what a null decodes to, if the Java type has a form for it
 * @param implied what the Java type implies about the attribute, such as a range or secrecy
 * @param model the model that is nested here, directly or in one collection
 */
record Binding(
    Type type,
    Encoder encoder,
    Decoder decoder,
    @Nullable Object absent,
    List<Consumer<Attribute.Builder>> implied,
    @Nullable Model model) {

  interface Encoder {
    Value encode(Object java, AttributePath path);
  }

  interface Decoder {
    Object decode(Value present, AttributePath path);
  }

  Binding(Type type, Encoder encoder, Decoder decoder) {
    this(type, encoder, decoder, null, List.of(), null);
  }

  Binding implying(Consumer<Attribute.Builder> setting) {
    return new Binding(
        type,
        encoder,
        decoder,
        absent,
        Stream.concat(implied.stream(), Stream.of(setting)).toList(),
        model);
  }

  /** Returns a binding of the same stored form for a Java type that wraps this one's. */
  Binding wrapped(Encoder outerEncoder, Decoder outerDecoder, @Nullable Object outerAbsent) {
    return new Binding(type, outerEncoder, outerDecoder, outerAbsent, implied, model);
  }

  Value encode(@Nullable Object java, AttributePath path) {
    return java == null ? Value.nullOf(type) : attempt(path, () -> encoder.encode(java, path));
  }

  /** Returns null only for a null value whose Java type has no form for it. */
  @Nullable Object decode(Value value, AttributePath path) {
    return value.isPresent() ? attempt(path, () -> decoder.decode(value, path)) : absent;
  }

  /**
   * Runs a conversion or an author's check, and turns what it throws into an error at {@code path}.
   */
  static <T> T attempt(AttributePath path, Callable<T> conversion) {
    try {
      return conversion.call();
    } catch (Failure e) {
      throw e;
    } catch (Exception e) {
      Throwable cause =
          e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
      if (cause instanceof ProviderException own && !own.errors().isEmpty()) {
        throw new ProviderException(
            own.errors().stream().map(error -> error.at(path.resolve(error.path()))).toList());
      }
      throw Failure.invalid(
          cause instanceof ProviderException own ? path.resolve(own.path()) : path,
          cause.getMessage() != null ? cause.getMessage() : cause.toString());
    }
  }
}
