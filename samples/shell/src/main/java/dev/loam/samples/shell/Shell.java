package dev.loam.samples.shell;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.Subprocess;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** The provider's client: it runs scripts, one at a time unless told otherwise. */
final class Shell {
  private static final int LINES_IN_AN_ERROR = 30;
  private static final List<String> DEFAULT_INTERPRETER =
      File.separatorChar == '\\' ? List.of("cmd", "/C") : List.of("/bin/sh", "-c");

  record Settings(
      @Description("Variables for every script.") Map<String, Optional<String>> environment,
      @Description("The same, for secrets.")
          Secret<Map<String, Optional<String>>> sensitiveEnvironment,
      @Description("The command that gets a script as its last argument, in place of `/bin/sh -c`.")
          List<String> interpreter,
      @Description("Whether scripts may run at the same time.") @Default("false")
          boolean enableParallelism,
      @Description(
              "Take objects to be as they were last applied, to get past a stored `read` script"
                  + " that can no longer work.")
          @Default("false")
          boolean skipRead) {}

  final Settings settings;
  private final Semaphore turn;

  Shell(Settings settings) {
    this.settings = settings;
    turn = new Semaphore(settings.enableParallelism() ? Integer.MAX_VALUE : 1, true);
  }

  /** Returns the variables that a setup and the provider's settings give. */
  Map<String, String> variables(Setup setup) {
    Map<String, String> variables = new HashMap<>();
    Stream.of(
            settings.environment(),
            settings.sensitiveEnvironment().reveal(),
            setup.environment(),
            setup.sensitiveEnvironment().reveal())
        .forEach(
            map ->
                map.forEach((name, value) -> value.ifPresent(text -> variables.put(name, text))));
    return variables;
  }

  List<String> secrets(Setup setup) {
    return Stream.of(settings.sensitiveEnvironment(), setup.sensitiveEnvironment())
        .flatMap(map -> map.reveal().values().stream().flatMap(Optional::stream))
        .filter(secret -> !secret.isBlank())
        .toList();
  }

  /** Runs a script, and returns its standard output if it succeeded. */
  String run(
      String name,
      String script,
      Setup setup,
      Map<String, String> variables,
      String input,
      Context context)
      throws InterruptedException {
    List<String> command =
        new ArrayList<>(
            Stream.of(setup.interpreter(), settings.interpreter(), DEFAULT_INTERPRETER)
                .filter(given -> !given.isEmpty())
                .findFirst()
                .orElseThrow());
    command.add(script);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(setup.workingDirectory().toAbsolutePath().toFile());
    try {
      builder.environment().putAll(variables);
      turn.acquire();
    } catch (IllegalArgumentException | InterruptedException e) {
      throw new RejectedException("The " + name + " script was not started", e);
    }
    Subprocess.Result result;
    try {
      result = Subprocess.of(builder).input(input).run(context);
    } finally {
      turn.release();
    }
    if (result.exitCode() != 0) {
      throw new ProviderException(
              "The "
                  + name
                  + " script exited with status "
                  + result.exitCode()
                  + (setup.sensitive()
                      ? ". What it printed is not shown, since its output is sensitive."
                      : ending(result.out()) + ending(result.err())))
          .at("lifecycle_commands");
    }
    return result.out();
  }

  private static String ending(String printed) {
    return printed
        .lines()
        .skip(Math.max(0, printed.lines().count() - LINES_IN_AN_ERROR))
        .map(line -> "\n" + line)
        .collect(joining());
  }
}
