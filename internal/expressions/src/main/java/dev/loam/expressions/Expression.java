package dev.loam.expressions;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.PathText;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A configured value that may refer to others. Two are equal if they say the same, wherever they
 * stand, and then their text forms are equal too. Those may have secrets.
 */
public interface Expression {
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

  /** Returns an expression's value in its place, if that needs nothing but the configuration. */
  static Expression folded(Expression expression, SourceLocation place) {
    return folded(expression, place, Scope.NONE);
  }

  /** Does the same in a scope that counts the cost. */
  static Expression folded(Expression expression, SourceLocation place, Scope scope) {
    if (expression instanceof Constant
        || expression
            .parts()
            .anyMatch(part -> part instanceof Reference || part instanceof Fresh)) {
      return expression;
    }
    boolean secret = expression.isSensitive(reference -> false);
    // A map keeps its shape, so that its keys and its other values are no secret.
    if (secret && (expression instanceof MapOf || expression instanceof ListOf)) {
      return expression;
    }
    try {
      Value value = expression.evaluate(scope, reference -> false);
      return secret ? new Hidden(value) : new Constant(value);
    } catch (Failure e) {
      throw place.mistake(e.errors().get(0).detail());
    }
  }

  /**
   * Returns the part that one step leads to, if the configuration alone shows that there is one.
   */
  default Optional<Expression> member(String step) {
    if (this instanceof Constant constant) {
      return PathText.follow(constant.value(), step).map(Constant::new);
    }
    if (this instanceof Hidden hidden) {
      return PathText.follow(hidden.value(), step).map(Hidden::new);
    }
    if (this instanceof ListOf list) {
      return step.matches("\\d{1,9}") && Integer.parseInt(step) < list.elements().size()
          ? Optional.of(list.elements().get(Integer.parseInt(step)))
          : Optional.empty();
    }
    return this instanceof MapOf map
        ? Optional.ofNullable(map.entries().get(step))
        : Optional.empty();
  }

  /** Some steps into a value that is known only later. */
  record Pick(Expression from, List<String> steps, String name) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      return Reference.follow(from.evaluate(scope, secret), steps, name);
    }

    @Override
    public Stream<Expression> parts() {
      return from.parts();
    }
  }

  /** A value that may differ at each evaluation, as a file's text does. */
  record Fresh(Expression value) implements Expression {
    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      return value.evaluate(scope, secret);
    }

    @Override
    public Stream<Expression> parts() {
      return Stream.concat(Stream.of(this), value.parts());
    }
  }

  /** The instances of a resource, which are unknown while its collection is. */
  record After(Reference collection, Expression instances) implements Expression {
    @Override
    public String toString() {
      return collection.toString();
    }

    @Override
    public Value evaluate(Scope scope, Predicate<Reference> secret) {
      return collection.evaluate(scope, secret).isUnknown()
          ? Value.unknown(Type.DYNAMIC)
          : instances.evaluate(scope, secret);
    }

    @Override
    public Stream<Expression> parts() {
      return Stream.concat(Stream.of(collection), instances.parts());
    }
  }

  record Constant(Value value) implements Expression {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Constant that
          && value.equals(that.value)
          && Spellings.areSame(value, that.value);
    }

    @Override
    public int hashCode() {
      return value.hashCode();
    }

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
    public boolean reachesAny(Set<String> attributes) {
      return steps.isEmpty()
          ? !attributes.isEmpty()
          : SecretPaths.attributes(attributes).contains(steps.get(0));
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
              (piece instanceof Reference ? piece : "what is between ${{ and }}")
                  + " is "
                  + (value.isNull() ? "null" : "a collection")
                  + ", so it cannot be part of a text");
        }
        String more = Spellings.text(value);
        if (text.length() + more.length() > YamlReader.MAX_BYTES) {
          throw Failure.of(
              "Invalid expression",
              "it is past the limit of " + (YamlReader.MAX_BYTES >> 20) + " MiB in a text");
        }
        text.append(more);
      }
      return Value.of(text.toString());
    }

    @Override
    public Stream<Expression> parts() {
      return pieces.stream().flatMap(Expression::parts);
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
    public String toString() {
      return new TreeMap<>(entries).toString();
    }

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
