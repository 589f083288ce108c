package dev.loam.agent.config.reference;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.expressions.yaml.SourceLocation;

/** Lets the fuzzer reach the parser of references, which is private to this package. */
public final class References {
  private References() {}

  /**
   * Returns whether the text is accepted. Text with every opening escaped must come back as it was.
   */
  public static boolean parse(String text) {
    SourceLocation place = new SourceLocation("fuzz", 0);
    String literal =
        ReferenceText.split(text.replace("${{", "$${{"), place).stream()
            .map(ReferenceText.Piece::text)
            .collect(joining());
    if (!literal.equals(text)) {
      throw new AssertionError(literal + " is not " + text);
    }
    try {
      ReferenceText.split(text, place);
      return true;
    } catch (Failure refused) {
      return false;
    }
  }
}
