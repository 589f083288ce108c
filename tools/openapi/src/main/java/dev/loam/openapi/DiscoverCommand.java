package dev.loam.openapi;

import dev.loam.launcher.Invocation;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.Discovery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "discover",
    description =
        "Print the resources that a project's document has, and that "
            + Config.FILE
            + " does not list.")
final class DiscoverCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "The project. Default: this directory.")
  private Path project = Path.of("");

  DiscoverCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Config config =
        Config.read(Files.isRegularFile(project) ? project : project.resolve(Config.FILE));
    Set<String> paths =
        config.resources().values().stream()
            .map(entry -> entry.text("path").orElseThrow())
            .collect(Collectors.toSet());
    Discovery found =
        new Discovery(new OpenApiDocument(config.document()), config.resources().keySet(), paths);
    invocation
        .out()
        .println(
            found.resources().isEmpty()
                ? "# There are no new resources."
                : "# Add those that you want to the resources in " + Config.FILE + ":");
    Report.resources(found, invocation.out());
    return 0;
  }
}
