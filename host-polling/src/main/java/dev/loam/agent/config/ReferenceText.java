package dev.loam.agent.config;

import dev.loam.engine.value.PathText;
import java.util.ArrayList;
import java.util.List;

/** The notation for references: {@code ${{ type.name.list[0].map["key"] }}} inside text. */
final class ReferenceText {
  private static final String OPEN = "${{";

  /** Literal text, or a reference if it has steps. */
  record Piece(String text, List<String> steps) {}

  private ReferenceText() {}

  static List<Piece> split(String text, SourceLocation place) {
    List<Piece> pieces = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int from = 0;
    for (int open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, from)) {
      if (open > from && text.charAt(open - 1) == '$') {
        literal.append(text, from, open - 1).append(OPEN);
        from = open + OPEN.length();
        continue;
      }
      int close = text.indexOf("}}", open);
      if (close < 0) {
        throw place.mistake("a reference has no closing }}. Write $${{ for the text ${{");
      }
      flush(literal.append(text, from, open), pieces);
      pieces.add(new Piece("", steps(text.substring(open + OPEN.length(), close), place)));
      from = close + 2;
    }
    flush(literal.append(text, from, text.length()), pieces);
    return pieces;
  }

  static List<String> steps(String path, SourceLocation place) {
    // Text copied from a web page has no-break spaces.
    return PathText.steps(path.replaceAll("^\\h++|(?<!\\h)\\h++$", ""))
        .orElseThrow(
            () ->
                place.mistake(
                    "this is not a reference; write names, as in type.name.attribute, with [0] or"
                        + " [\"key\"] for an element. There are no functions or operators"));
  }

  private static void flush(StringBuilder literal, List<Piece> pieces) {
    if (!literal.isEmpty()) {
      pieces.add(new Piece(literal.toString(), List.of()));
      literal.setLength(0);
    }
  }
}
