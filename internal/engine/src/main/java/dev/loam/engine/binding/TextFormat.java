package dev.loam.engine.binding;

import dev.loam.schema.Equivalence;

/**
 * How a value such as a duration is written as text, and which of its spellings are equal.
 *
 * @param description such as "a date such as 2030-01-31"
 */
public record TextFormat(String description, Equivalence spellings) implements Equivalence {
  @Override
  public String normalize(String text) {
    return spellings.normalize(text);
  }

  @Override
  public boolean matches(String wanted, String observed) {
    return spellings.matches(wanted, observed);
  }
}
