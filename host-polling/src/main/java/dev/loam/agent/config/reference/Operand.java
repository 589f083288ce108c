package dev.loam.agent.config.reference;

import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.Syntax;

/** What a name such as {@code local.sizes} or {@code each.value} stands for. */
public sealed interface Operand {
  /**
   * YAML that is still as it was typed, so that each use reads a scalar by the type that it wants.
   */
  record Written(Syntax syntax, Source source) implements Operand {}

  record Compiled(Expression expression) implements Operand {}

  /** Where YAML is from. A variable's value is data, so it has no expressions. */
  enum Source {
    CONFIGURATION,
    VARIABLE,
    SECRET_VARIABLE
  }
}
