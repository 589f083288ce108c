package dev.loam.openapi;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.Discovery;
import dev.loam.openapi.resource.Words;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Write a provider's project, with each resource that a document has.")
final class InitCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "DOCUMENT",
      description = "A Swagger 2.0 or OpenAPI 3 file, as JSON or YAML.")
  private String document;

  @Option(
      names = "--name",
      required = true,
      paramLabel = "NAME",
      description = "The provider's name, which each of its types starts with.")
  private String name;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The project's directory, which must be new or empty. Default: NAME.")
  private @Nullable Path out;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The middle of the provider's source address. Default: ${DEFAULT-VALUE}.")
  private String namespace = "acme";

  @Option(
      names = "--package",
      paramLabel = "NAME",
      description = "The Java package. Default: com.NAMESPACE.NAME.")
  private @Nullable String javaPackage;

  @Option(names = "--gradle", description = "Build with Gradle, and not with Maven.")
  private boolean gradle;

  InitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (document.matches("(?is)https?://.*")) {
      throw Failure.of(
          "Cannot read the document",
          "Nothing is fetched. Save it first, as with curl -o openapi.json URL.");
    }
    require(
        name.matches(Config.NAME),
        "--name",
        "It has only lower-case letters and digits, and starts with a letter.");
    require(
        namespace.matches("[a-z0-9]+(-[a-z0-9]+)*"),
        "--namespace",
        "It has only lower-case letters, digits and dashes.");
    String chosen =
        Objects.requireNonNullElse(
            javaPackage, "com." + Words.member(Words.squash(namespace)) + "." + Words.member(name));
    require(
        SourceVersion.isName(chosen) && chosen.matches("[\\w.]+"),
        "--package",
        "It must be the name of a Java package.");
    Path directory = Objects.requireNonNullElse(out, Path.of(name));
    OpenApiDocument read = new OpenApiDocument(Path.of(document));
    Discovery found = new Discovery(read, Set.of(), Set.of());
    if (found.resources().isEmpty() && !found.mistakes().isEmpty()) {
      throw Failure.of(
          found.mistakes().stream()
              .flatMap(mistake -> mistake.errors().stream())
              .distinct()
              .toList());
    }
    new NewProject(name, namespace, chosen, gradle).write(directory, read, found);
    PrintWriter printed = invocation.out();
    if (!found.leftOut().isEmpty()) {
      printed.println("Paths that are left out:");
      found
          .leftOut()
          .forEach(
              (path, reason) -> printed.println("  " + Report.printable(path + ": " + reason)));
      printed.println();
    }
    printed.println("Resources, with the guesses to check:");
    Report.resources(found, printed);
    printed.printf(
        "%nWrote %s, with %d resources. Remove from %s those that you do not want. Then:%n%n  cd %s"
            + " && %s%n",
        directory,
        found.resources().size(),
        Config.FILE,
        directory,
        gradle ? "gradle loamInstall" : "mvn loam:install");
    return 0;
  }

  private static void require(boolean valid, String option, String rule) {
    if (!valid) {
      throw Failure.of("Invalid " + option, rule);
    }
  }
}
