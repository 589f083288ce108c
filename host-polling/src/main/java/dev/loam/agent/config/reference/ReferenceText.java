package dev.loam.agent.config.reference;

import dev.loam.engine.value.PathText;
import dev.loam.expressions.yaml.SourceLocation;
import java.util.ArrayList;
import java.util.List;

/**
 * The notation for references and expressions: {@code ${{ type.name.list[0].map["key"] }}} inside
 * text.
 */
public final class ReferenceText {
  private static final String OPEN = "${{";

  /** Literal text, or the code between the braces, with its steps if it is a path. */
  record Piece(String text, boolean isCode, List<String> steps) {}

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
      int close = closing(text, open + OPEN.length());
      if (close < 0) {
        throw place.mistake("a reference has no closing }}. Write $${{ for the text ${{");
      }
      flush(literal.append(text, from, open), pieces);
      String code = strip(text.substring(open + OPEN.length(), close));
      pieces.add(
          new Piece(
              code,
              true,
              PathText.steps(code).filter(any -> !code.startsWith("[")).orElse(List.of())));
      from = close + 2;
    }
    flush(literal.append(text, from, text.length()), pieces);
    return pieces;
  }

  /** Returns where the braces close, past those of any map or string inside. */
  private static int closing(String text, int from) {
    int depth = 0;
    char quote = 0;
    for (int i = from; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        i += next == '\\' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if (next == '"' || next == '\'') {
        quote = next;
      } else if (depth <= 0 && text.startsWith("}}", i)) {
        return i;
      } else {
        depth += next == '{' ? 1 : next == '}' ? -1 : 0;
      }
    }
    // A plain reference's key has no escapes, and CEL says best what else is wrong.
    return text.indexOf("}}", from);
  }

  /** Text copied from a web page has no-break spaces. */
  private static String strip(String code) {
    return code.replaceAll("^\\h++|(?<!\\h)\\h++$", "").strip();
  }

  public static List<String> steps(String path, SourceLocation place) {
    return PathText.steps(strip(path))
        .orElseThrow(
            () ->
                place.mistake(
                    "this is not a path; write names, as in rules[0].port or tags[\"key\"]"));
  }

  private static void flush(StringBuilder literal, List<Piece> pieces) {
    if (!literal.isEmpty()) {
      pieces.add(new Piece(literal.toString(), false, List.of()));
      literal.setLength(0);
    }
  }
}
