package dev.loam.it.world;

import dev.loam.api.Provider;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.schema.Value;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A working directory for real terraform or tofu, which can reach no registry. */
public final class Terraform implements AutoCloseable {
  private final Path program;
  private final Path directory;
  private final String header;
  private final Map<String, String> environment =
      new HashMap<>(Map.of("CHECKPOINT_DISABLE", "1", "TF_INPUT", "0", "TF_CLI_ARGS", "-no-color"));
  private InJvm attached;

  private Terraform(String program, Path directory, String source, Path mirror) {
    this.program = Programs.require(program);
    this.directory = Io.directory(directory);
    header =
        "terraform {\n required_providers {\n %s = { source = \"%s\" }\n }\n}\n"
            .formatted(source.substring(source.lastIndexOf('/') + 1), source);
    environment.put(
        "TF_CLI_CONFIG_FILE",
        Io.write(
                directory.resolve("cli.tfrc"),
                "provider_installation {\n filesystem_mirror { path = \"%s\" }\n}\n"
                    .formatted(mirror))
            .toString());
    configure("");
  }

  /** Installs a packaged provider from a mirror with a plain init. */
  public static Terraform installed(String program, Path directory, String source, Path mirror) {
    Terraform terraform = new Terraform(program, directory, source, mirror);
    terraform.run("init").expect(0);
    return terraform;
  }

  /** Makes a directory whose user has set up no way to install providers, and runs init. */
  public static Terraform withNoCliConfiguration(String program, Path directory, String source) {
    Terraform terraform = new Terraform(program, directory, source, directory);
    Io.write(directory.resolve("cli.tfrc"), "");
    return terraform.with("HOME", directory.toString());
  }

  /** Installs whichever of HashiCorp's providers a configuration uses. */
  public static Terraform withGoProviders(Path directory, String hcl) {
    Terraform terraform =
        new Terraform("terraform", directory, "hashicorp/local", Built.goMirror()).configure(hcl);
    terraform.run("init").expect(0);
    return terraform;
  }

  /** Makes a directory whose caller writes the configuration, and runs init. */
  public static Terraform uninitialised(Path directory, Path mirror) {
    return uninitialised("terraform", directory, mirror);
  }

  public static Terraform uninitialised(String program, Path directory, Path mirror) {
    return new Terraform(program, directory, "hashicorp/tls", mirror);
  }

  /** Attaches to a provider in this JVM. */
  public static Terraform attached(String program, Path directory, Provider provider) {
    return new Terraform(program, directory, "example.com/loam/" + provider.name(), directory)
        .attach(provider);
  }

  public Terraform attach(Provider provider) {
    close();
    attached =
        new InJvm(
                InJvm.of(provider),
                Map.of("FROM_OUTSIDE", "outside"),
                "terraform",
                "debug",
                "example.com/loam/" + provider.name())
            .awaitOutput("}'");
    return with("TF_REATTACH_PROVIDERS", attached.output().split("'", -1)[1]);
  }

  public Terraform with(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  public Terraform configure(String hcl) {
    Io.write(directory.resolve("main.tf"), header + hcl);
    return this;
  }

  public Run run(String... arguments) {
    return new Run(directory, environment, program, List.of(arguments));
  }

  /** Runs as the leader of a new process group, as a shell would have it. */
  public Run runInOwnGroup(String... arguments) {
    return new Run(directory, environment, Programs.require("setsid"), program, List.of(arguments));
  }

  public Run apply() {
    return run("apply", "-auto-approve");
  }

  /** Exits 0 with no changes and 2 with some. */
  public Run plan() {
    return run("plan", "-detailed-exitcode");
  }

  public Value state() {
    return Json.parse(Io.read(directory.resolve("terraform.tfstate")));
  }

  public Value instance(String name) {
    return state().get("resources").elements().stream()
        .filter(resource -> resource.get("name").equals(Value.of(name)))
        .findFirst()
        .orElseThrow()
        .get("instances")
        .elements()
        .get(0);
  }

  public Value attributes(String name) {
    return instance(name).get("attributes");
  }

  public Value output(String name) {
    return state().get("outputs").get(name).get("value");
  }

  @Override
  public void close() {
    if (attached != null) {
      attached.close();
    }
  }
}
