package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import dev.loam.api.model.Name;
import dev.loam.engine.value.Durations;
import dev.loam.engine.value.FilePaths;
import dev.loam.engine.value.Uris;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.net.URI;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The bindings of the Java types that are stored as one string, number or bool. */
final class Scalars {
  private Scalars() {}

  static Optional<Binding> of(Class<?> type) {
    if (type.isEnum()) {
      return Optional.of(ofEnum(type));
    }
    return Optional.ofNullable(
        switch (type.getName()) {
          case "java.lang.String" ->
              new Binding(
                  Type.STRING,
                  (java, path) -> Value.of((String) java),
                  (value, path) -> value.asString());
          case "boolean", "java.lang.Boolean" ->
              new Binding(
                  Type.BOOL,
                  (java, path) -> Value.of((Boolean) java),
                  (value, path) -> value.asBoolean());
          case "byte", "java.lang.Byte" ->
              whole(Byte.MIN_VALUE, Byte.MAX_VALUE, BigInteger::byteValue);
          case "short", "java.lang.Short" ->
              whole(Short.MIN_VALUE, Short.MAX_VALUE, BigInteger::shortValue);
          case "int", "java.lang.Integer" ->
              whole(Integer.MIN_VALUE, Integer.MAX_VALUE, BigInteger::intValue);
          case "long", "java.lang.Long" ->
              whole(Long.MIN_VALUE, Long.MAX_VALUE, BigInteger::longValue);
          case "java.math.BigInteger" ->
              new Binding(
                  Type.NUMBER,
                  (java, path) -> Value.of(new BigDecimal((BigInteger) java)),
                  (value, path) -> whole(value));
          case "java.math.BigDecimal" ->
              new Binding(
                  Type.NUMBER,
                  (java, path) -> Value.of((BigDecimal) java),
                  (value, path) -> finite(value));
          case "double", "java.lang.Double" ->
              floating("double", java -> Value.of((Double) java), Value::asDouble);
          case "float", "java.lang.Float" ->
              floating(
                  "float",
                  java -> shortest((Float) java),
                  value ->
                      value.isInfinite()
                          ? (float) value.asDouble()
                          : value.asNumber().floatValue());
          case "java.time.Duration" ->
              text(
                  Duration.class,
                  Durations::parse,
                  Durations::print,
                  "a duration with a unit, such as 500ms, 30s or 1h30m");
          case "java.time.Instant" ->
              text(
                  Instant.class,
                  text -> OffsetDateTime.parse(text).toInstant(),
                  Instant::toString,
                  "a time with its zone, such as 2030-01-31T12:00:00Z");
          case "java.net.URI" ->
              text(URI.class, URI::create, URI::toString, "a URI")
                  .implying(attribute -> attribute.equivalence(Uris.EQUIVALENCE));
          case "java.nio.file.Path" ->
              text(Path.class, Path::of, Path::toString, "a file path")
                  .implying(attribute -> attribute.equivalence(FilePaths.EQUIVALENCE));
          case "[B" ->
              text(
                  byte[].class,
                  text -> Base64.getDecoder().decode(text.replaceAll("[\r\n]", "")),
                  Base64.getEncoder()::encodeToString,
                  "Base64 text");
          case "dev.loam.schema.Value" ->
              new Binding(Type.DYNAMIC, (java, path) -> (Value) java, (value, path) -> value);
          default -> null;
        });
  }

  private static Binding whole(long min, long max, Function<BigInteger, Object> narrow) {
    return new Binding(
        Type.NUMBER,
        (java, path) -> Value.of(((Number) java).longValue()),
        (value, path) -> {
          BigInteger number = whole(value);
          if (number.compareTo(BigInteger.valueOf(min)) < 0
              || number.compareTo(BigInteger.valueOf(max)) > 0) {
            throw new IllegalArgumentException("must be from " + min + " to " + max);
          }
          return narrow.apply(number);
        });
  }

  private static BigInteger whole(Value value) {
    if (finite(value).scale() > 0) {
      throw new IllegalArgumentException("must be a whole number");
    }
    return value.asNumber().toBigInteger();
  }

  private static BigDecimal finite(Value value) {
    if (value.isInfinite()) {
      throw new IllegalArgumentException("must be a finite number");
    }
    return value.asNumber();
  }

  private static Binding floating(
      String name, Function<Object, Value> encode, Function<Value, Object> decode) {
    return new Binding(
        Type.NUMBER,
        (java, path) -> encode.apply(java),
        (value, path) -> {
          Object number = decode.apply(value);
          if (!encode.apply(number).equals(value)) {
            throw new IllegalArgumentException(
                "has more digits or is larger than a " + name + " can hold; round it");
          }
          return number;
        });
  }

  private static Value shortest(float number) {
    for (int digits = 1; Float.isFinite(number); digits++) {
      BigDecimal rounded =
          new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.floatValue() == number) {
        return Value.of(rounded);
      }
    }
    return Value.of(number);
  }

  private static <T> Binding text(
      Class<T> type, Function<String, T> parse, Function<T, String> print, String form) {
    return new Binding(
            Type.STRING,
            (java, path) -> Value.of(print.apply(type.cast(java))),
            (value, path) -> {
              try {
                return parse.apply(value.asString());
              } catch (IllegalArgumentException | DateTimeException e) {
                // The parser's own message quotes the text, which may be a secret.
                throw new IllegalArgumentException("must be " + form);
              }
            })
        .implying(attribute -> attribute.equivalence(text -> print.apply(parse.apply(text))));
  }

  private static Binding ofEnum(Class<?> type) {
    Map<Value, Object> constants = new LinkedHashMap<>();
    Map<Object, Value> names = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      String javaName = ((Enum<?>) constant).name();
      Name declared =
          Binding.attempt(AttributePath.ROOT, () -> type.getField(javaName))
              .getAnnotation(Name.class);
      Value name =
          Value.of(declared != null ? declared.value() : javaName.toLowerCase(Locale.ROOT));
      if (constants.put(name, constant) != null) {
        throw new DefinitionException(
            type.getSimpleName() + "." + javaName,
            "another constant is also called " + name + "; give one a different @Name");
      }
      names.put(constant, name);
    }
    Constraint oneOf = Constraint.oneOf(List.copyOf(constants.keySet()));
    return new Binding(
            Type.STRING,
            (java, path) -> requireNonNull(names.get(java)),
            (value, path) -> {
              Object constant = constants.get(value);
              if (constant == null) {
                throw new IllegalArgumentException(oneOf.description());
              }
              return constant;
            })
        .implying(attribute -> attribute.constraint(oneOf));
  }
}
