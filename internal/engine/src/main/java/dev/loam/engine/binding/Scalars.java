package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import dev.loam.api.model.Name;
import dev.loam.engine.value.Rounding;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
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

  static Optional<Binding> of(Class<?> type, Mistakes mistakes) {
    if (type.isEnum()) {
      return Optional.of(ofEnum(type, mistakes));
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
              floating(Rounding.DOUBLE, java -> Value.of((Double) java), Value::asDouble);
          case "float", "java.lang.Float" ->
              floating(
                  Rounding.FLOAT,
                  java -> Rounding.shortest((Float) java),
                  value ->
                      value.isInfinite()
                          ? (float) value.asDouble()
                          : value.asNumber().floatValue());
          case "dev.loam.schema.Value" ->
              new Binding(Type.DYNAMIC, (java, path) -> (Value) java, (value, path) -> value);
          default -> TextTypes.of(type);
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
      Rounding rounding, Function<Object, Value> encode, Function<Value, Number> decode) {
    return new Binding(
            Type.NUMBER,
            (java, path) -> encode.apply(java),
            (value, path) -> {
              Number number = decode.apply(value);
              if (Double.isInfinite(number.doubleValue()) && !value.isInfinite()) {
                throw new IllegalArgumentException(
                    "is larger than a " + rounding.name().toLowerCase(Locale.ROOT) + " can hold");
              }
              return number;
            })
        .implying(attribute -> attribute.equivalence(rounding));
  }

  private static Binding ofEnum(Class<?> type, Mistakes mistakes) {
    String unasked = "has no effect on an enum, whose constants take only @Name; remove it";
    Annotations.noteStrays(type, List.of(), mistakes, unasked);
    Map<Value, Object> constants = new LinkedHashMap<>();
    Map<Object, Value> names = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      String javaName = ((Enum<?>) constant).name();
      Field field = Binding.attempt(AttributePath.ROOT, () -> type.getField(javaName));
      Name declared =
          new Annotations(List.of(field), javaName, mistakes, any -> Optional.empty(), unasked)
              .getAnnotation(Name.class);
      Value name =
          Value.of(declared != null ? declared.value() : javaName.toLowerCase(Locale.ROOT));
      if (constants.put(name, constant) != null) {
        mistakes.add(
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
