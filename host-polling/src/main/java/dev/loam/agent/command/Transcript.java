package dev.loam.agent.command;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Keeps what a command would print, until it is known whether anyone needs to see it. */
final class Transcript {
  private final Printer real;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  Transcript(Printer real) {
    this.real = real;
  }

  Printer printer() {
    return real.writingTo(new PrintWriter(out), new PrintWriter(err));
  }

  String problems() {
    return err.toString().strip();
  }

  void replay() {
    real.repeat(out.toString(), err.toString());
  }
}
