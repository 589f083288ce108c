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
import java.util.List;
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

  final Path home;
  final Path directory;
  private final Installation installation;
  private final Context context;
  private final Path variables;
  private final Path plan;

  Cli(Installation installation, String id, Workspace.Spec spec, Context context)
      throws IOException {
    this.installation = installation;
    this.context = context;
    home = installation.home(id);
    plan = home.resolve("changes.tfplan");
    directory = spec.directory().map(Path::toAbsolutePath).orElse(home.resolve("module"));
    if (spec.module().isPresent()) {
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
    if (Files.notExists(file) || !Files.readString(file).equals(module)) {
      // The lock file goes too, or it would refuse a new version constraint.
      for (String name : List.of("main.tf", "main.tf.json", ".terraform.lock.hcl")) {
        Files.deleteIfExists(directory.resolve(name));
      }
      Files.writeString(file, module);
    }
  }

  /** Installs what the module needs, and returns its backend's type and settings, or a null. */
  Value init() throws IOException, InterruptedException {
    Path record = home.resolve("data/terraform.tfstate");
    Files.deleteIfExists(record);
    run("init", "-no-color");
    return Files.exists(record)
        ? Snapshot.read(Files.readString(record)).get("backend")
        : Value.nullOf(Type.DYNAMIC);
  }

  /** Saves a plan, and returns whether it has changes. */
  boolean plan(List<String> options) throws InterruptedException {
    Subprocess.Result result =
        start(
            Stream.concat(
                    Stream.of(
                        "plan",
                        "-no-color",
                        "-detailed-exitcode",
                        "-lock-timeout=1m",
                        "-var-file=" + variables,
                        "-out=" + plan),
                    options.stream())
                .toList());
    if (result.exitCode() != 2) {
      succeed("plan", result);
    }
    return result.exitCode() == 2;
  }

  Value showPlan() throws InterruptedException {
    return Snapshot.read(run("show", "-json", plan.toString()));
  }

  void applyPlan(List<String> options) throws InterruptedException {
    Subprocess.Result result =
        start(
            Stream.of(
                    List.of("apply", "-no-color", "-lock-timeout=1m"),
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
