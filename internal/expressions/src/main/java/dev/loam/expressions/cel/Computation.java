package dev.loam.expressions.cel;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.expressions.eval.Budget;
import dev.loam.expressions.eval.Interpreter;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A CEL expression, with the references whose values it takes, and the directory at which its paths
 * start.
 */
public record Computation(CelSource.Program program, List<Input> inputs, Path directory)
    implements Expression {
  /**
   * One value that the expression reads.
   *
   * @param keys the name under which the expression knows it, and the steps after that, as strings
   *     and longs
   */
  public record Input(List<Object> keys, Expression value) {}

  /**
   * Stands for a variable of which only some entries are read, so that only those are waited for.
   */
  private static final class Partial extends HashMap<Object, Object> {
    private static final long serialVersionUID = 1;
  }

  @Override
  public Value evaluate(Scope scope, Predicate<Reference> secret) {
    Partial variables = new Partial();
    inputs.forEach(input -> put(variables, input.keys(), input.value().evaluate(scope, secret)));
    boolean sensitive = isSensitive(secret);
    try {
      Budget budget = new Budget();
      Value result = Interpreter.evaluate(program.tree(), variables, directory, budget);
      scope.spent(budget);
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

  @Override
  public String toString() {
    return program.text() + inputs;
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
