package dev.loam.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.version.Versions;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.Discovery;
import dev.loam.schema.Value;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files that a generated provider's author owns. */
record NewProject(String name, String namespace, String javaPackage, boolean gradle) {
  /** Writes them all, unless any is there already. */
  void write(Path directory, OpenApiDocument document, Discovery found) {
    try {
      Map<String, byte[]> files = new TreeMap<>();
      String own = copyDocument(document, files);
      texts(own, found).forEach((file, text) -> files.put(file, text.getBytes(UTF_8)));
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path path = directory.resolve(file.getKey());
        if (Files.exists(path) && !Arrays.equals(Files.readAllBytes(path), file.getValue())) {
          throw Failure.of(
              "Nothing written",
              path
                  + " exists already. Name a new directory with --out, or run loam openapi discover"
                  + " in a project that you have.");
        }
      }
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path path = directory.resolve(file.getKey()).toAbsolutePath();
        Files.createDirectories(path.getParent());
        Files.write(path, file.getValue());
      }
    } catch (IOException e) {
      throw Failure.of("Cannot write " + directory, e.toString());
    }
  }

  /** Copies the document and the files that it refers to, as they lie, and returns its own name. */
  private static String copyDocument(OpenApiDocument document, Map<String, byte[]> files)
      throws IOException {
    List<Path> parts =
        document.files().stream().map(file -> file.toAbsolutePath().normalize()).toList();
    Path root =
        Stream.iterate(requireNonNull(parts.get(0).getParent()), Path::getParent)
            .filter(above -> parts.stream().allMatch(part -> part.startsWith(above)))
            .findFirst()
            .orElseThrow();
    Function<Path, String> copy =
        part -> "api/" + root.relativize(part).toString().replace(File.separatorChar, '/');
    for (Path part : parts) {
      files.put(copy.apply(part), Files.readAllBytes(part));
    }
    return copy.apply(parts.get(0));
  }

  private Map<String, String> texts(String document, Discovery found) throws IOException {
    String sources = "/java/" + javaPackage.replace('.', '/');
    Map<String, String> texts = new TreeMap<>();
    texts.put(
        Config.FILE,
        template("loam-openapi.yaml")
                .replace(
                    "${document}",
                    document.matches("[\\w./-]+") ? document : Json.print(Value.of(document)))
            + found.resources().values().stream()
                .map(resource -> Report.line(resource) + "\n")
                .collect(joining()));
    texts.put("schemas/loam-openapi.schema.json", Config.schema());
    texts.put("src/main" + sources + "/MainProvider.java", template("MainProvider.java.txt"));
    texts.put("src/test" + sources + "/ContractTest.java", template("ContractTest.java.txt"));
    texts.put(
        "src/main/resources/META-INF/services/dev.loam.api.Provider",
        javaPackage + ".MainProvider\n");
    texts.put("examples/main.tf", template("main.tf"));
    texts.put(
        "README.md",
        gradle
            ? template("README.md")
                .replace("mvn loam:install", "gradle loamInstall")
                .replace("mvn loam:release", "gradle loamRelease")
                .replace("mvn loam:docs", "gradle loamDocs")
                .replace("mvn test", "gradle cleanTest test")
            : template("README.md"));
    texts.put(
        ".gitignore",
        (gradle ? "build/\n.gradle/\n" : "target/\n") + ".terraform*\n*.tfstate*\nstate.db*\n");
    if (gradle) {
      texts.put("gradle.properties", template("gradle.properties"));
      texts.put(
          "settings.gradle.kts",
          template("settings.gradle.kts").replace("\"notes\"", '"' + name + '"'));
      texts.put(
          "build.gradle.kts",
          template("build.gradle.kts")
              .replace("acme/notes", namespace + "/" + name)
              .replace("\"dev.loam:loam-sdk-api\")", "\"dev.loam:loam-sdk-http\")")
              .replace(
                  "    testImplementation(\"dev.loam:loam-sdk-testing\")\n",
                  "    testImplementation(\"dev.loam:loam-sdk-testing\")\n"
                      + "    testImplementation(\"dev.loam:loam-openapi\")\n"));
    } else {
      String testing = "      <artifactId>loam-sdk-testing</artifactId>\n";
      texts.put(
          "pom.xml",
          template("pom.xml")
              .replace("loam-sdk-api", "loam-sdk-http")
              .replace(
                  testing,
                  "      <artifactId>loam-openapi</artifactId>\n"
                      + "      <scope>test</scope>\n"
                      + "    </dependency>\n"
                      + "    <dependency>\n"
                      + "      <groupId>dev.loam</groupId>\n"
                      + testing)
              .replace(
                  "<goal>package</goal>",
                  "<goal>generate</goal>\n              <goal>package</goal>"));
    }
    return texts;
  }

  private String template(String file) throws IOException {
    try (InputStream in = requireNonNull(NewProject.class.getResourceAsStream("starter/" + file))) {
      String text = new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
      for (Map.Entry<String, String> value :
          Map.of(
                  "${groupId}",
                  javaPackage,
                  "${package}",
                  javaPackage,
                  "${artifactId}",
                  name,
                  "${name}",
                  name,
                  "${NAME}",
                  name.toUpperCase(Locale.ROOT),
                  "${version}",
                  "0.1.0",
                  "${namespace}",
                  namespace,
                  "@project.version@",
                  Versions.ofSdk())
              .entrySet()) {
        text = text.replace(value.getKey(), value.getValue());
      }
      return text;
    }
  }
}
