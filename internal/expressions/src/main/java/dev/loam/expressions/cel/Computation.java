package dev.loam.expressions.cel;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.PathText;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A CEL expression, with the references whose values it takes. */
public record Computation(CelSource.Program program, List<Input> inputs) implements Expression {
  /**
   * One value that the expression reads.
   *
   * @param variable the dotted name under which CEL knows it, or the map that it is in
   * @param keys lead from that variable to the value, as strings and longs
   * @param further the steps that the expression then takes into the value
   */
  public record Input(String variable, List<Object> keys, Expression value, List<String> further) {}

  /**
   * Stands for a variable of which only some entries are read, so that only those are waited for.
   */
  private static final class Partial extends HashMap<Object, Object> {
    private static final long serialVersionUID = 1;
  }

  @Override
  public Value evaluate(Scope scope, Predicate<Reference> secret) {
    Partial variables = new Partial();
    for (Input input : inputs) {
      Value value = input.value().evaluate(scope, secret);
      Value used = value;
      for (String step : input.further()) {
        Optional<Value> part = PathText.follow(used, step);
        if (part.isEmpty()) {
          break;
        }
        used = part.get();
      }
      if (!used.isWhollyKnown()) {
        return Value.unknown(Type.DYNAMIC);
      }
      put(
          variables,
          Stream.concat(Stream.of(input.variable()), input.keys().stream()).toList(),
          CelValues.toCel(value));
    }
    Map<String, Object> named = new HashMap<>();
    variables.forEach((name, value) -> named.put((String) name, value));
    boolean sensitive = isSensitive(secret);
    try {
      Value result = program.evaluate(named);
      if (sensitive) {
        scope.hide(result);
      }
      return result;
    } catch (IllegalArgumentException e) {
      throw Failure.of(
          "Invalid expression",
          "in "
              + CelSource.quoted(program.text())
              + ": "
              + (sensitive
                  ? "it fails, and the cause is not shown since it has a secret"
                  : e.getMessage()));
    }
  }

  /** A whole value takes the place of its parts, whichever comes first. */
  private static void put(Partial into, List<Object> keys, Object value) {
    if (keys.size() == 1) {
      into.put(keys.get(0), value);
    } else if (into.computeIfAbsent(keys.get(0), any -> new Partial()) instanceof Partial inner) {
      put(inner, keys.subList(1, keys.size()), value);
    }
  }

  @Override
  public Stream<Expression> parts() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(input -> input.value().parts()));
  }
}
