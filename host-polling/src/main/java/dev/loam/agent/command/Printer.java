package dev.loam.agent.command;

import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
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
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\n\t]]");

  private final Invocation invocation;
  private final boolean json;
  private final boolean color;

  Printer(Invocation invocation, boolean json, boolean color) {
    this.invocation = invocation;
    this.json = json;
    this.color = color;
  }

  static JsonObject event(String kind) {
    return new JsonObject().put("event", kind);
  }

  String paint(Tone tone, String text) {
    String safe = CONTROL.matcher(text).replaceAll("?");
    return color && tone != Tone.PLAIN ? "\033[" + tone.code + "m" + safe + "\033[0m" : safe;
  }

  void print(Tone tone, String text, Object asJson) {
    painted(paint(tone, text), asJson);
  }

  void painted(String text, Object asJson) {
    invocation.out().println(json ? asJson : text);
  }

  void warning(String prefix, String message) {
    problem(Tone.NOTABLE, prefix + "Warning: " + message, event("warning").put("message", message));
  }

  /** Text about a problem goes to standard error, while JSON stays in one stream. */
  void problem(Tone tone, String text, JsonObject asJson) {
    if (json) {
      invocation.out().println(asJson);
    } else {
      invocation.err().println(paint(tone, text));
    }
  }
}
