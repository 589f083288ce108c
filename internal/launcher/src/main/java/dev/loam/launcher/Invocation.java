package dev.loam.launcher;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.ProviderSource;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a command has of the world, so that it can run in a process of its own or inside a test.
 *
 * @param program what the user typed to start it
 * @param bundled the providers that come with the program
 * @param stop asks the command to finish what it is doing and return
 * @param terminal gives what a person types, if one is there to be asked
 */
public record Invocation(
    String program,
    Supplier<List<ProviderSource>> bundled,
    Map<String, String> environment,
    PrintWriter out,
    PrintWriter err,
    Cancellation stop,
    Optional<BufferedReader> terminal) {
  /** Makes an invocation with nobody to ask. */
  public Invocation(
      String program,
      Supplier<List<ProviderSource>> bundled,
      Map<String, String> environment,
      PrintWriter out,
      PrintWriter err,
      Cancellation stop) {
    this(program, bundled, environment, out, err, stop, Optional.empty());
  }
}
