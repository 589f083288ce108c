package dev.loam.agent.config;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.PathText;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A configured value that may refer to others. Two are equal if they say the same, wherever they
 * stand.
 */
sealed interface Expression {
  /**
   * Returns the value.
   *
   * @param secret says whether a reference reaches a secret
   */
  Value evaluate(Scope scope, Predicate<Reference> secret);

  /** Returns this and all that it is made of. */
  default Stream<Expression> parts() {
    return Stream.of(this);
  }

  default Stream<Reference> references() {
    return parts().filter(Reference.class::isInstance).map(Reference.class::cast);
  }

  default boolean isSensitive(Predicate<Reference> secret) {
    return parts()
        .anyMatch(
            part ->
                part instanceof Hidden
                    || (part instanceof Reference reference && secret.test(reference)));
  }

  record Constant(Value value) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      return value;
    }
  }

  /** The value of a sensitive variable. */
  record Hidden(Value value) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      scope.hide(value);
      scope.hide(Value.fromJava(Sensitivity.keys(value)));
      return value;
    }
  }

  record Reference(String address, List<String> steps) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      Value value = follow(scope.valueOf(address), steps, this);
      if (secret.test(this)) {
        scope.hide(value);
      }
      return value;
    }

    /** Returns whether it leads to or into one of some attributes, or takes them all. */
    boolean reachesAny(Set<String> attributes) {
      return steps.isEmpty() ? !attributes.isEmpty() : attributes.contains(steps.get(0));
    }

    static Value follow(Value start, List<String> steps, Object name) {
      Value value = start;
      for (String step : steps) {
        if (value.isUnknown()) {
          return Value.unknown(Type.DYNAMIC);
        }
        Optional<Value> part = PathText.follow(value, step);
        if (part.isEmpty()) {
          throw Failure.of(
              "Invalid reference",
              name
                  + " cannot be followed: "
                  + (value.isNull()
                      ? "what comes before " + step + " is null"
                      : "there is no " + step));
        }
        value = part.get();
      }
      return value;
    }

    @Override
    public String toString() {
      return Stream.concat(Stream.of(address), steps.stream()).collect(joining("."));
    }
  }

  record Template(List<Expression> pieces) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      StringBuilder text = new StringBuilder();
      for (Expression piece : pieces) {
        Value value = piece.evaluate(scope, secret);
        if (value.isUnknown()) {
          return Value.unknown(Type.STRING);
        }
        if (value.isNull() || value.hasElements() || value.hasEntries()) {
          throw Failure.of(
              "Invalid reference",
              (piece instanceof Reference ? piece : "a variable")
                  + " is "
                  + (value.isNull() ? "null" : "a collection")
                  + ", so it cannot be part of a text");
        }
        text.append(JsonValues.bare(value));
      }
      return Value.of(text.toString());
    }

    @Override
    public Stream<Expression> parts() {
      return pieces.stream();
    }
  }

  record ListOf(List<Expression> elements) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      return Value.tuple(
          elements.stream().map(element -> element.evaluate(scope, secret)).toList());
    }

    @Override
    public Stream<Expression> parts() {
      return elements.stream().flatMap(Expression::parts);
    }
  }

  record MapOf(Map<String, Expression> entries) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      Map<String, Value> values = new HashMap<>();
      entries.forEach((key, entry) -> values.put(key, entry.evaluate(scope, secret)));
      return Value.object(values);
    }

    @Override
    public Stream<Expression> parts() {
      return entries.values().stream().flatMap(Expression::parts);
    }
  }
}
