package dev.loam.agent.command;

import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import java.io.PrintWriter;
import java.util.regex.Pattern;

/** Prints each thing as text for people or as a line of JSON. */
final class Printer {
  enum Tone {
    PLAIN("0"),
    GOOD("32"),
    NOTABLE("33"),
    BAD("31"),
    STRONG("1");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  // A provider's message or an observed value could otherwise drive the terminal.
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n\t]]");

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private final boolean color;

  Printer(Invocation invocation, boolean json, boolean color) {
    this(invocation.out(), invocation.err(), json, color);
  }

  private Printer(PrintWriter out, PrintWriter err, boolean json, boolean color) {
    this.out = out;
    this.err = err;
    this.json = json;
    this.color = color;
  }

  Printer writingTo(PrintWriter otherOut, PrintWriter otherErr) {
    return new Printer(otherOut, otherErr, json, color);
  }

  /** Prints what another printer has written. */
  void repeat(String output, String problems) {
    out.append(output).flush();
    err.append(problems).flush();
  }

  static JsonObject event(String kind) {
    return new JsonObject().put("event", kind);
  }

  String paint(Tone tone, String text) {
    // This is also how a key in an address is escaped, so a printed command still runs.
    String safe =
        CONTROL
            .matcher(text)
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    return color && tone != Tone.PLAIN ? "\033[" + tone.code + "m" + safe + "\033[0m" : safe;
  }

  void print(Tone tone, String text, Object asJson) {
    painted(paint(tone, text), asJson);
  }

  void painted(String text, Object asJson) {
    out.println(json ? asJson : text);
  }

  void notice(Tone tone, String message) {
    print(tone, message, event("notice").put("message", message));
  }

  void warning(String prefix, String message) {
    problem(Tone.NOTABLE, prefix + "Warning: " + message, event("warning").put("message", message));
  }

  /** Text about a problem goes to standard error, while JSON stays in one stream. */
  void problem(Tone tone, String text, JsonObject asJson) {
    if (json) {
      out.println(asJson);
    } else {
      err.println(paint(tone, text));
    }
  }
}
