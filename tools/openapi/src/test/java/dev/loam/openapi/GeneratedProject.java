package dev.loam.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Provider;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.fixtures.Io;
import dev.loam.launcher.Commands;
import dev.loam.launcher.Invocation;
import dev.loam.openapi.config.Config;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A project that {@code init} has written, which a test builds in its own JVM. */
public final class GeneratedProject {
  final Path directory;
  String printed = "";

  public GeneratedProject(Path directory) {
    this.directory = directory;
  }

  /** Runs {@code loam openapi}, and returns its status. */
  int run(Object... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    int status =
        Commands.run(
            new Invocation("loam", List::of, Map.of(), writer, writer, new Cancellation()),
            Stream.concat(Stream.of("openapi"), Stream.of(arguments).map(Object::toString))
                .toArray(String[]::new));
    printed = output.toString();
    return status;
  }

  /** Writes the project for a document. */
  public GeneratedProject init(Path document, String name) {
    assertThat(run("init", document, "--name", name, "--out", directory))
        .as(() -> printed)
        .isZero();
    return this;
  }

  public Path config() {
    return directory.resolve(Config.FILE);
  }

  /** Generates its sources, and returns their directory. */
  public Path generate() {
    return Io.io(
        () -> {
          Generator.generate(config(), directory.resolve("generated"));
          return directory.resolve("generated");
        });
  }

  /** Generates and compiles it, and returns the directory of its classes. */
  public Path compile() {
    Path classes = Io.directory(directory.resolve("classes-" + UUID.randomUUID()));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    Stream<String> sources =
        Stream.of(generate(), directory.resolve("src/main/java"))
            .flatMap(root -> Io.files(root).stream())
            .map(Path::toString);
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                errors,
                Stream.concat(
                        Stream.of(
                            "--release",
                            "17",
                            "-proc:none",
                            "-Xlint:rawtypes,unchecked",
                            "-Werror",
                            "-d",
                            classes.toString()),
                        sources)
                    .toArray(String[]::new));
    assertThat(status).as(() -> errors.toString(UTF_8)).isZero();
    Io.copy(directory.resolve("src/main/resources"), classes);
    return classes;
  }

  /** Builds it, and returns its provider. */
  public Provider provider() {
    return Io.io(
        () ->
            (Provider)
                new URLClassLoader(
                        new URL[] {compile().toUri().toURL()}, getClass().getClassLoader())
                    .loadClass(Config.read(config()).javaPackage() + ".MainProvider")
                    .getConstructor()
                    .newInstance());
  }
}
