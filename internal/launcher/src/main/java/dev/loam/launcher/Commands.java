package dev.loam.launcher;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Durations;
import dev.loam.engine.version.Versions;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The command line of every host on the class path. */
public final class Commands {
  private Commands() {}

  /** Runs a command and returns its exit status, which is 1 for any mistake or failure. */
  public static int run(Invocation invocation, String... arguments) {
    CommandLine.Model.CommandSpec root =
        CommandLine.Model.CommandSpec.create().name(invocation.program());
    root.addOption(
        CommandLine.Model.OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .scopeType(CommandLine.ScopeType.INHERIT)
            .description("Show this help.")
            .build());
    root.addOption(
        CommandLine.Model.OptionSpec.builder("--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    root.version("Loam " + Versions.ofSdk());
    CommandLine line = new CommandLine(root);
    List<Host> hosts =
        ServiceLoader.load(Host.class, Commands.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    for (Host host : narrowed(hosts, Host::name, arguments, 0)) {
      CommandLine command = new CommandLine(host.command(invocation));
      narrowed(
              host.subcommands(invocation),
              sub -> sub.getClass().getAnnotation(CommandLine.Command.class).name(),
              arguments,
              1)
          .forEach(command::addSubcommand);
      line.addSubcommand(host.name(), command);
    }
    line.setOut(invocation.out())
        .setErr(invocation.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
    line.registerConverter(Duration.class, Commands::duration);
    // The default for a usage error is 2, which to a script would mean a plan with changes.
    line.setExitCodeExceptionMapper(thrown -> 1);
    line.setParameterExceptionHandler(
        (mistake, given) -> reportUsage(withoutValues(mistake, given), invocation.err()));
    line.setExecutionExceptionHandler(
        (thrown, command, parsed) -> report(thrown, invocation.err()));
    try {
      if (arguments.length == 0 || arguments[0].equals("-h") || arguments[0].equals("--help")) {
        root.usageMessage().header(introduce(invocation.bundled().get()), "");
        line.usage(arguments.length == 0 ? invocation.err() : invocation.out());
        return arguments.length == 0 ? 1 : 0;
      }
      return line.execute(arguments);
    } catch (Failure | DefinitionException | OutOfMemoryError e) {
      return report(e, invocation.err());
    } finally {
      invocation.out().flush();
      invocation.err().flush();
    }
  }

  /**
   * Reading a command's options takes time, so once an argument names one, the others are left out.
   */
  private static <T> List<T> narrowed(
      List<T> all, Function<T, String> name, String[] arguments, int at) {
    List<T> named =
        all.stream()
            .filter(each -> arguments.length > at && name.apply(each).equals(arguments[at]))
            .toList();
    return named.isEmpty() ? all : named;
  }

  private static String introduce(List<ProviderSource> bundled) {
    if (bundled.isEmpty()) {
      return "Loam runs providers under a polling agent or as a Kubernetes controller.";
    }
    ProviderSchema provider = bundled.get(0).schema();
    return ("This is the provider " + provider.name() + " " + provider.version()).strip()
        + ", a plugin that Terraform and OpenTofu start for themselves. It also has these"
        + " commands.";
  }

  private static Duration duration(String text) {
    try {
      Duration duration = Durations.parse(text);
      if (duration.isNegative()) {
        throw new IllegalArgumentException("must not be negative");
      }
      return duration;
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  /** Picocli quotes a stray argument, which after {@code --var NAME} is likely to be a secret. */
  private static CommandLine.ParameterException withoutValues(
      CommandLine.ParameterException mistake, String[] arguments) {
    if (!(mistake instanceof CommandLine.UnmatchedArgumentException stray)
        || Stream.of(arguments).noneMatch(argument -> argument.matches("(?s)--var(=.*)?"))) {
      return mistake;
    }
    return new CommandLine.ParameterException(
        mistake.getCommandLine(),
        "An argument is not known. It is not shown, since it may be a secret. Write a variable as"
            + " --var NAME=VALUE, with quotes around a value that has spaces."
            + (stray.isUnknownOption() && !stray.getSuggestions().isEmpty()
                ? " Did you mean " + String.join(" or ", stray.getSuggestions()) + "?"
                : ""));
  }

  /** Leaves out the list of options, which would push the mistake off the screen. */
  private static int reportUsage(CommandLine.ParameterException mistake, PrintWriter err) {
    CommandLine command = mistake.getCommandLine();
    // Picocli quotes arguments, and a URL may have a password before its host or in its query.
    err.println(
        String.valueOf(mistake.getMessage())
            .replaceAll("://\\S*(@|password=)\\S*[^',\\s]", "://(sensitive)"));
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, err);
    if (command.getSubcommands().isEmpty()) {
      err.println("Run '" + command.getCommandSpec().qualifiedName() + " --help' for its options.");
    } else {
      command.usage(err);
    }
    return 1;
  }

  private static int report(Throwable thrown, PrintWriter err) {
    Optional<Failure> outOfMemory = Failure.ifOutOfMemory(thrown);
    if (outOfMemory.isPresent()) {
      err.println("Error: " + outOfMemory.get().getMessage());
    } else if (thrown instanceof Failure failure) {
      failure.errors().forEach(error -> err.println("Error: " + error));
    } else if (thrown instanceof DefinitionException) {
      err.println("Error: Mistake in the provider: " + thrown.getMessage());
    } else {
      thrown.printStackTrace(err);
    }
    return 1;
  }
}
