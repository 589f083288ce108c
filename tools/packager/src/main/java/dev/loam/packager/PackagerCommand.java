package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs one goal for the Gradle plugin, in a JVM of the project's toolchain. */
public final class PackagerCommand {
  private enum Goal {
    PACKAGE,
    INSTALL,
    DOCS,
    CHECK,
    RELEASE,
    PUBLISH
  }

  @Parameters private Goal goal;

  @Option(names = "--base", required = true)
  private Path base;

  @Option(names = "--target", required = true)
  private Path target;

  @Option(names = "--source", required = true)
  private String source;

  @Option(names = "--version", required = true)
  private String version;

  @Option(names = "--jar")
  private List<Path> jars = new ArrayList<>();

  @Option(names = "--runtime")
  private List<Path> runtime = new ArrayList<>();

  @Option(names = "--jvm-option")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(names = "--plugin-directory")
  private @Nullable Path pluginDirectory;

  @Option(names = "--jdk")
  private List<Path> jdks = new ArrayList<>();

  @Option(names = "--jdk-module")
  private List<String> jdkModules = new ArrayList<>();

  @Option(names = "--signing-key")
  private @Nullable String signingKey;

  @Option(names = "--mirror-directory")
  private @Nullable Path mirrorDirectory;

  @Option(names = "--platform")
  private List<String> platforms = new ArrayList<>();

  @Option(names = "--registry-url")
  private @Nullable String registryUrl;

  @Option(names = "--mirror-url")
  private @Nullable String mirrorUrl;

  @Option(names = "--server-id")
  private String serverId = "";

  private PackagerCommand() {}

  /**
   * Prints progress to standard output, and warnings and the cause of a failure to standard error.
   */
  public static void main(String[] arguments) {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    int status = 1;
    try {
      PackagerCommand command = new PackagerCommand();
      new CommandLine(command).setExpandAtFiles(false).parseArgs(arguments);
      command.run(out, err);
      status = 0;
    } catch (Failure | DefinitionException e) {
      err.println(e.getMessage());
    } catch (IOException | UncheckedIOException e) {
      err.println(e.toString());
    } catch (RuntimeException | Error e) {
      e.printStackTrace(err);
    }
    // A provider's classes may have started threads, which would keep the build waiting.
    System.exit(status);
  }

  private void run(PrintStream out, PrintStream err) throws IOException {
    String[] parts = source.split("/", -1);
    if (parts.length != 3) {
      throw Failure.of(
          "Invalid provider address",
          "The source must be HOSTNAME/NAMESPACE/NAME, such as example.com/acme/notes, not \""
              + source
              + "\".");
    }
    Goals goals =
        new Goals(
            new Project(
                BuildTool.GRADLE,
                base,
                target,
                parts[0],
                parts[1],
                version,
                jars,
                runtime,
                jvmOptions),
            out::println,
            err::println);
    if (!parts[2].equalsIgnoreCase(goals.providerName())) {
      throw Failure.of(
          "Invalid provider address",
          "The source "
              + source
              + " must end in the provider's name, which is "
              + goals.providerName()
              + ".");
    }
    ReleaseSettings release =
        new ReleaseSettings(jdks, platforms, jdkModules, signingKey, mirrorDirectory);
    switch (goal) {
      case PACKAGE -> goals.assemble();
      case INSTALL -> goals.install(pluginDirectory);
      case DOCS -> goals.docs();
      case CHECK -> goals.check();
      case RELEASE -> goals.release(release);
      case PUBLISH -> goals.publish(release, registryUrl, mirrorUrl, login());
    }
  }

  /**
   * Other users of a machine can read a command line, so the credentials come in the environment.
   */
  private Login login() {
    return new Login(
        System.getenv().getOrDefault("LOAM_PUBLISH_USERNAME", ""),
        System.getenv().getOrDefault("LOAM_PUBLISH_PASSWORD", ""),
        "The credentials are the Gradle properties "
            + serverId
            + "Username and "
            + serverId
            + "Password.");
  }
}
