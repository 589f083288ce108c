package dev.loam.samples.module;

import dev.loam.api.Secret;
import dev.loam.api.model.Description;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The provider's client: which program runs modules, and where. */
final class Installation {
  /**
   * What steers the Terraform that may be running this provider, and must not steer the one that it
   * runs.
   */
  private static final Pattern NOT_INHERITED =
      Pattern.compile("TF_(CLI_ARGS.*|VAR_.*|LOG.*|WORKSPACE|REATTACH_PROVIDERS|TEMP_LOG_PATH)");

  record Settings(
      @Description("The program. By default `terraform` if it is on PATH, and else `tofu`.")
          Optional<String> program,
      @Description("Variables for every run, such as `TF_CLI_CONFIG_FILE`.")
          Map<String, String> environment,
      @Description("The same, for credentials.") Secret<Map<String, String>> sensitiveEnvironment,
      @Description(
              "Where workspaces keep their plugins and a copy of their state. By default"
                  + " `~/.local/state/loam-module`, or a temporary directory if the home is"
                  + " read-only.")
          Optional<Path> workDirectory) {}

  private final Settings settings;
  private final String program;
  private final Path root;

  Installation(Settings settings) throws IOException {
    this.settings = settings;
    boolean hasTerraform =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "terraform")));
    program = settings.program().orElse(hasTerraform ? "terraform" : "tofu");
    Path home = Path.of(System.getProperty("user.home"));
    root =
        settings.workDirectory().isPresent() || Files.isWritable(home)
            ? settings
                .workDirectory()
                .orElse(home.resolve(".local/state/loam-module"))
                .toAbsolutePath()
            : Files.createTempDirectory("loam-module-");
  }

  /** Returns a workspace's own directory, which only this user can enter. */
  Path home(String id) throws IOException {
    Files.createDirectories(root);
    return Files.createDirectories(
        root.resolve(UUID.fromString(id).toString()),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  ProcessBuilder command(Path directory, Path home, List<String> arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(program), arguments.stream()).toList())
            .directory(directory.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    environment.putAll(settings.environment());
    environment.putAll(settings.sensitiveEnvironment().reveal());
    environment.putAll(
        Map.of(
            "TF_DATA_DIR",
            home.resolve("data").toString(),
            "TF_INPUT",
            "0",
            "TF_IN_AUTOMATION",
            "1",
            "CHECKPOINT_DISABLE",
            "1"));
    return builder;
  }
}
