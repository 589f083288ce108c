package dev.loam.samples.module;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Subprocess;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One operation's runs of the program, on one module. Closing it removes the files that hold its
 * variables.
 */
final class Cli implements AutoCloseable {
  /** Terraform takes SIGTERM as a request to finish what it is doing and save its state. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private static final Pattern STEP = Pattern.compile(": [A-Z]\\w+ing\\.\\.\\.");

  private static final String LOCK = "lock";

  final Path home;
  final Path directory;
  private final Installation installation;
  private final Context context;
  private final Path variables;
  private final Path plan;
  private final Map<String, Object> values;
  private final boolean inline;

  Cli(Installation installation, String id, Workspace.Spec spec, Context context)
      throws IOException {
    this.installation = installation;
    this.context = context;
    home = installation.home(id);
    plan = home.resolve("changes.tfplan");
    directory = spec.directory().map(Path::toAbsolutePath).orElse(home.resolve("module"));
    values = spec.vars().reveal();
    inline = spec.module().isPresent();
    if (inline) {
      write(spec.module().get());
    }
    variables =
        Files.writeString(
            home.resolve("vars.tfvars.json"),
            Snapshot.JSON.writeValueAsString(spec.vars().reveal()));
  }

  private void write(String module) throws IOException {
    Path file =
        Files.createDirectories(directory)
            .resolve(module.stripLeading().startsWith("{") ? "main.tf.json" : "main.tf");
    // A crash may have left the copy that an init needs.
    Files.deleteIfExists(directory.resolve("terraform.tfstate"));
    if (Files.notExists(file) || !Files.readString(file).equals(module)) {
      for (String name : List.of("main.tf", "main.tf.json")) {
        Files.deleteIfExists(directory.resolve(name));
      }
      Files.writeString(file, module);
    }
  }

  /** Installs what the module needs, and returns its backend's type and settings, or a null. */
  Value init() throws IOException, InterruptedException {
    Path record = home.resolve("data/terraform.tfstate");
    Files.deleteIfExists(record);
    // Inline text has no lock file of its own, so the private state keeps one.
    Path lock = directory.resolve(".terraform.lock.hcl");
    if (inline && context.privateState().containsKey(LOCK)) {
      Files.writeString(lock, context.privateState().get(LOCK));
    }
    Subprocess.Result result = start(List.of("init", "-no-color"));
    succeed(
        "init",
        inline && result.exitCode() != 0 && result.err().contains("-upgrade")
            ? start(List.of("init", "-no-color", "-upgrade"))
            : result);
    if (inline && Files.exists(lock)) {
      context.privateState().put(LOCK, Files.readString(lock));
    }
    return Files.exists(record)
        ? Snapshot.read(Files.readString(record)).get("backend")
        : Value.nullOf(Type.DYNAMIC);
  }

  /** Saves a plan, and returns whether it has changes. */
  boolean plan(List<String> options) throws IOException, InterruptedException {
    List<String> command =
        Stream.concat(
                Stream.of(
                    "plan",
                    "-no-color",
                    "-detailed-exitcode",
                    "-lock-timeout=1m",
                    "-var-file=" + variables,
                    "-out=" + plan),
                options.stream())
            .toList();
    Subprocess.Result result = start(command);
    if (result.exitCode() == 1 && result.err().contains("This state requires provider")) {
      installWhatTheStateNeeds(result);
      result = start(command);
    }
    if (result.exitCode() != 2) {
      succeed("plan", result);
    }
    return result.exitCode() == 2;
  }

  /** An init sees only a state in the module's directory, where a user's own must get no file. */
  private void installWhatTheStateNeeds(Subprocess.Result failed)
      throws IOException, InterruptedException {
    if (!inline) {
      throw new ProviderException(
          "The module's state has objects of a provider that its files no longer use. To destroy"
              + " them, keep that provider in required_providers until they are gone.\n"
              + failed.err().strip());
    }
    Path copy =
        Files.copy(home.resolve("terraform.tfstate"), directory.resolve("terraform.tfstate"));
    try {
      run("init", "-no-color");
    } finally {
      Files.delete(copy);
    }
  }

  Value showPlan() throws InterruptedException {
    return Snapshot.read(run("show", "-json", plan.toString()));
  }

  void applyPlan(List<String> options) throws IOException, InterruptedException {
    // An ephemeral variable must be given again, and older programs refuse any other beside a saved
    // plan.
    Map<String, Object> again = new HashMap<>(values);
    if (!again.isEmpty()) {
      again.keySet().removeIf(Predicate.not(new Changes(showPlan())::isEphemeral));
    }
    Files.writeString(variables, Snapshot.JSON.writeValueAsString(again));
    Subprocess.Result result =
        start(
            Stream.of(
                    List.of("apply", "-no-color", "-lock-timeout=1m"),
                    again.isEmpty() ? List.<String>of() : List.of("-var-file=" + variables),
                    options,
                    List.of(plan.toString()))
                .flatMap(List::stream)
                .toList());
    // Each step is announced with three dots, so without any it stopped at a lock or a stale plan.
    if (result.exitCode() != 0 && !STEP.matcher(result.out()).find()) {
      throw new RejectedException("The module's apply did not begin.\n" + result.err().strip());
    }
    succeed("apply", result);
  }

  /** Runs a command of some words on a state that the options name. */
  String run(List<String> command, List<String> options, String... rest)
      throws InterruptedException {
    return succeed(
        String.join(" ", command),
        start(Stream.of(command, options, List.of(rest)).flatMap(List::stream).toList()));
  }

  String run(String... arguments) throws InterruptedException {
    return succeed(arguments[0], start(List.of(arguments)));
  }

  private Subprocess.Result start(List<String> arguments) throws InterruptedException {
    return Subprocess.of(installation.command(directory, home, arguments))
        .grace(GRACE)
        .run(context);
  }

  private static String succeed(String command, Subprocess.Result result) {
    if (result.exitCode() != 0) {
      throw new ProviderException("The module's " + command + " failed.\n" + result.err().strip());
    }
    return result.out();
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(variables);
    Files.deleteIfExists(plan);
  }
}
