package dev.loam.it.plugin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.sun.net.httpserver.HttpServer;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Keyring;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Maven;
import dev.loam.it.world.Run;
import dev.loam.it.world.StaticSite;
import dev.loam.it.world.Terraform;
import dev.loam.launcher.Platform;
import dev.loam.testing.Programs;
import dev.loam.wire.Handshake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One project outside the checkout, from an empty folder to a release. Each step builds on the
 * last.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AuthorsPathIT {
  private static final String ADDRESS = "example.com/acme/notes";
  private static final String PREFIX = "terraform-provider-notes_0.1.0_";
  private static final String ZIP = PREFIX + Platform.current() + ".zip";

  /**
   * Libraries that Loam has too, in versions that it could not run on, and a driver that is found
   * as a service.
   */
  private static final List<String> LIBRARIES =
      List.of(
          "com.google.guava:guava:20.0",
          "tools.jackson.core:jackson-core:3.1.3",
          "io.grpc:grpc-api:1.85.1",
          "ch.qos.logback:logback-classic:1.5.38",
          "com.h2database:h2:2.3.232");

  private static final String PROBE =
      """
      package com.acme;

      import dev.loam.api.*;
      import java.net.URI;
      import java.net.http.*;
      import java.util.*;

      final class Probe implements DataSource<Probe.Spec, Probe.Status> {
        record Spec(List<URI> urls) {}

        record Status(List<String> found) {}

        public Status read(Spec spec, Context context) throws Exception {
          org.slf4j.LoggerFactory.getLogger(Probe.class).warn("probing");
          List<String> found = new ArrayList<>(List.of(com.google.common.base.Objects.toStringHelper("guava").toString(),
              tools.jackson.core.json.PackageVersion.VERSION.toString(), System.getProperty("notes.greeting"),
              io.grpc.Status.class.getProtectionDomain().getCodeSource().getLocation().getPath().replaceAll(".*/", "")));
          try (var database = java.sql.DriverManager.getConnection("jdbc:h2:mem:")) {
            found.add(database.getMetaData().getDriverName());
          }
          for (URI url : spec.urls()) {
            found.add("HTTP " + HttpClient.newHttpClient().send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.discarding()).statusCode());
          }
          return new Status(found);
        }
      }
      """;

  private final Path directory = Io.directory(Built.SCRATCH.resolve("author " + UUID.randomUUID()));
  private final Maven maven = new Maven(directory.resolve("repository")).withThisBuild();
  private final Path project = directory.resolve("notes");
  private final Path release = project.resolve("target/release");

  private void edit(String file, String from, String to) {
    String text = Io.read(project.resolve(file));
    assertThat(text).contains(from);
    Io.write(
        project.resolve(file),
        text.replaceFirst(Pattern.quote(from), Matcher.quoteReplacement(to)));
  }

  private String read(String file) {
    return Io.read(project.resolve(file));
  }

  @Test
  @Order(1)
  void aNewProjectPassesItsTestAndItsExampleAppliesAfterAnInstall() {
    Map<String, String> home =
        Map.of(
            "HOME",
            directory.resolve("home").toString(),
            "TF_CLI_CONFIG_FILE",
            Io.write(directory.resolve("empty.tfrc"), "").toString(),
            "CHECKPOINT_DISABLE",
            "1");
    assertThat(maven.run(maven.generate(directory), home, "loam:install").expect(0).out())
        .contains(
            "Tests run: 2, Failures: 0",
            "notes = { source = \"" + ADDRESS + "\", version = \"0.1.0\" }");
    assertThat(project.resolve(".gitignore")).exists();
    assertThat(directory.resolve("home/.terraform.d/plugins/" + ADDRESS)).isDirectory();
    new Run(project, home, Programs.require("terraform"), "-chdir=examples", "init").expect(0);
    new Run(
            project,
            home,
            Programs.require("terraform"),
            "-chdir=examples",
            "apply",
            "-auto-approve")
        .expect(0);
    assertThat(project.resolve("examples/notes/hello.txt")).hasContent("Hello from Java");
  }

  @Test
  @Order(2)
  void theDocsSayWhatTheGeneratorOfHashiCorpOmitsAndTheSchemaChecksYaml() {
    maven.run(project, "loam:docs").expect(0);
    assertThat(read("docs/resources/note.md"))
        .contains(
            "page_title: \"notes_note (Resource)\"",
            "- `name` (String) The note's name. Must match `[a-z0-9-]+`. Changing it forces"
                + " replacement.",
            "- `text` (String) What it says. Defaults to `\"\"`.",
            "### Read-Only\n\n- `size` (Number)");
    Kubernetes.shared().apply(read("schemas/crds.yaml")).expect(0);
    Waits.until(
        () ->
            Kubernetes.shared()
                .apply(read("examples/kubernetes.yaml"), "--dry-run=server", "--validate=strict")
                .expect(0));
    assertThat(
            new Run(
                    project,
                    Map.of(),
                    Built.LOAM,
                    "export",
                    "examples/kubernetes.yaml",
                    "--providers",
                    "target/provider")
                .expect(0)
                .out())
        .contains("Hello from Java");
    com.networknt.schema.Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(read("schemas/agent.schema.json"));
    String example = read("examples/agent.yaml");
    assertThat(schema.validate(example, InputFormat.YAML)).isEmpty();
    assertThat(
            schema.validate(
                example.replace("Hello from Java", "'${{ var.a }}', lifecycle: {poll: 1s}")
                    + "variable: {a: {default: 1}}",
                InputFormat.YAML))
        .isEmpty();
    assertThat(schema.validate(example.replace("text:", "txet:"), InputFormat.YAML).toString())
        .contains("txet");
  }

  @Test
  @Order(3)
  void aNewFieldFailsTheCheckAndThenShowsEverywhereWithNoOtherEdit() {
    edit(
        "src/main/java/com/acme/Note.java",
        "String text) {}",
        "String text, @Default(\"7\") int shelfLife) {}");
    edit(
        "src/main/java/com/acme/Note.java",
        "Files.readString(file));",
        "Files.readString(file), last.spec().shelfLife());");
    assertThat(maven.run(project, "-DskipTests", "verify").expect(1).out())
        .contains(
            "Generated files are stale: docs/resources/note.md, schemas/agent.schema.json,"
                + " schemas/crds.yaml");
    maven.run(project, "loam:docs", "loam:check").expect(0);

    assertThat(read("docs/resources/note.md")).contains("- `shelf_life` (Number) Defaults to `7`.");
    assertThat(read("schemas/crds.yaml")).contains("shelfLife:");
    assertThat(
            Terraform.installed(
                    "terraform",
                    directory.resolve("schema"),
                    ADDRESS,
                    project.resolve("target/mirror"))
                .run("providers", "schema", "-json")
                .expect(0)
                .out())
        .contains("\"shelf_life\"");
    assertThat(
            new Run(
                    project,
                    Map.of(),
                    Built.LOAM,
                    "export",
                    "examples/agent.yaml",
                    "--providers",
                    "target/provider")
                .expect(0)
                .out())
        .contains("\"shelf_life\":7");
  }

  @Test
  @Order(4)
  void aReleaseIsSignedAndReproducible() throws IOException {
    edit(
        "pom.xml",
        "<!-- In runtime",
        LIBRARIES.stream()
                .map(
                    library ->
                        "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                            .formatted((Object[]) library.split(":")))
                .collect(joining())
            + "<!-- In runtime");
    edit(
        "pom.xml",
        "host-polling</artifactId>\n      <scope>test",
        "host-polling</artifactId>\n      <scope>runtime");
    edit(
        "pom.xml",
        "</namespace>",
        "</namespace><jvmOptions><jvmOption>-Dnotes.greeting=a \"b\"</jvmOption></jvmOptions>");
    edit(
        "src/main/java/com/acme/MainProvider.java",
        "client.resource(",
        "registry.dataSource(\"probe\", Probe.class, Probe::new); client.resource(");
    Io.write(project.resolve("src/main/java/com/acme/Probe.java"), PROBE);

    try (Keyring keyring = new Keyring()) {
      Map<String, String> signer = keyring.environment;
      maven
          .run(
              project,
              signer,
              "-DskipTests",
              "loam:release",
              "-Dloam.signingKey=releases@example.com")
          .expect(0);
      assertThat(
              new Run(
                      release,
                      signer,
                      "gpg",
                      "--verify",
                      PREFIX + "SHA256SUMS.sig",
                      PREFIX + "SHA256SUMS")
                  .expect(0)
                  .all())
          .contains("Good signature");
    }
    assertThat(Io.read(release.resolve(PREFIX + "SHA256SUMS.sig"))).doesNotContain("BEGIN PGP");
    assertThat(new Run(release, Map.of(), "sha256sum", "-c", PREFIX + "SHA256SUMS").expect(0).out())
        .hasLineCount(5)
        .contains(
            ZIP + ": OK\n", PREFIX + "darwin_arm64.zip: OK\n", PREFIX + "manifest.json: OK\n");
    assertThat(Json.parse(Io.read(release.resolve(PREFIX + "manifest.json"))))
        .isEqualTo(
            Json.parse("{\"version\": 1, \"metadata\": {\"protocol_versions\": [\"6.0\"]}}"));

    String checksums = Io.read(release.resolve(PREFIX + "SHA256SUMS"));
    new Run(project, Map.of(), "rm", "-r", "target").expect(0);
    assertThat(
            maven
                .run(
                    project,
                    Map.of("TZ", "America/Lima"),
                    "-DskipTests",
                    "loam:release",
                    "-Dloam.mirrorDirectory=site")
                .expect(0)
                .out())
        .contains("The release is not signed");
    assertThat(release.resolve(PREFIX + "SHA256SUMS")).hasContent(checksums);
    assertThat(project.resolve("site").resolve(ADDRESS).resolve(ZIP))
        .hasSameBinaryContentAs(release.resolve(ZIP));
  }

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  @Order(5)
  void theZipInstallsFromEitherMirrorAndRunsWithNoJavaOnItsOwnLibraries(String program)
      throws Exception {
    Path work = directory.resolve(program);
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    proxy.start();
    try (StaticSite site = new StaticSite(release.resolve("mirror"), work.resolve("keys"))) {
      Path options =
          Io.write(
              Built.SCRATCH.resolve(program + ".options"),
              "\"-Djavax.net.ssl.trustStore=%s\"\n-Djavax.net.ssl.trustStorePassword=%s\n"
                  .formatted(site.trustStore, StaticSite.PASSWORD));
      Terraform terraform =
          Terraform.installed(program, work, ADDRESS, release.resolve("mirror"))
              .with("PATH", "")
              .with("JAVA_HOME", "")
              .with(
                  "LOAM_JAVA_OPTS",
                  "@"
                      + options
                      + " -Dhttp.proxyHost=127.0.0.1 -Dhttp.nonProxyHosts= -Dhttp.proxyPort="
                      + proxy.getAddress().getPort())
              .configure(
                  "resource \"notes_note\" \"a\" { name = \"a\" }\ndata \"notes_probe\" \"b\" { urls = [\"%s\", \"http://127.0.0.1:%d/\"] }"
                      .formatted(site.url() + ADDRESS + "/index.json", Io.freePort()));
      terraform.apply().expect(0);
      assertThat(work.resolve("notes/a.txt")).exists();
      assertThat(terraform.attributes("b").get("found").toJava())
          .isEqualTo(
              List.of(
                  "guava{}",
                  "3.1.3",
                  "a \"b\"",
                  "grpc-api-1.85.1.jar",
                  "H2 JDBC Driver",
                  "HTTP 200",
                  "HTTP 204"));

      String lock = Io.read(work.resolve(".terraform.lock.hcl"));
      assertThat(Io.read(release.resolve("mirror/" + ADDRESS + "/0.1.0.json")))
          .contains(lock.replaceAll("(?s).*(h1:[^\"]+).*", "$1"));
      terraform.plan().expect(0);
      new Run(work, Map.of(), "rm", "-r", ".terraform").expect(0);
      Io.write(
          work.resolve("cli.tfrc"),
          "provider_installation {\n network_mirror { url = \"%s\" }\n}\n".formatted(site.url()));
      terraform
          .with("SSL_CERT_FILE", site.certificate.toString())
          .run("init", "-lockfile=readonly")
          .expect(0);
      // With no trust store of its own it has Java's authorities, none of which knows this site.
      assertThat(
              terraform
                  .with("LOAM_JAVA_OPTS", "")
                  .with("SSL_CERT_FILE", "")
                  .plan()
                  .expect(1)
                  .all()
                  .replaceAll("[\\s│]+", " "))
          .contains("unable to find valid certification path");
      assertThat(work.resolve(".terraform.lock.hcl")).hasContent(lock);
    } finally {
      proxy.stop(0);
    }
  }

  @Test
  @Order(6)
  void whereTheBundledRuntimeCannotRunTheLauncherUsesTheMachinesJavaOrSaysWhatToInstall()
      throws IOException {
    Path home = Io.directory(directory.resolve("alpine"));
    new Run(
            home,
            Map.of(),
            Path.of(System.getProperty("java.home"), "bin/jar"),
            "xf",
            release.resolve(ZIP))
        .expect(0);
    // This is how it fails on Alpine: the loader that the binary names is not there.
    Path java = home.resolve("runtime/bin/java");
    Files.writeString(
        java,
        Files.readString(java, StandardCharsets.ISO_8859_1).replace("/ld-linux", "/no-linux"),
        StandardCharsets.ISO_8859_1);
    assertThat(java.toFile().setExecutable(true)).isTrue();
    List<Object> validate =
        List.of(
            "/bin/sh",
            "terraform-provider-notes_v0.1.0",
            "agent",
            "validate",
            project.resolve("examples/agent.yaml"));
    assertThat(new Run(home, Map.of("PATH", "", "JAVA_HOME", ""), validate).expect(1).all())
        .contains("built for another C library", "apk add openjdk17-jre-headless");
    assertThat(new Run(home, Map.of(), validate).expect(0).out())
        .contains("The configuration is valid");
  }

  @Test
  @Order(6)
  void theZipsOwnArchiveServesAFirstStartUntilAJarDiffers() throws IOException {
    Path home = Io.directory(directory.resolve("unpacked"));
    new Run(
            home,
            Map.of(),
            "sh",
            "-c",
            "\"$JAVA_HOME/bin/jar\" xf \"$0\" && chmod +x runtime/bin/java",
            release.resolve(ZIP))
        .expect(0);
    // Only a zip with Java 25 has one.
    assertThat(sourceOfTheMainClass(home))
        .contains(Runtime.version().feature() == 25 ? "shared objects file" : ".jar");

    // The same name, size and time, which is all that the JVM itself would look at.
    Path jar = home.resolve("lib/runtime/loam-launcher-" + Maven.VERSION + ".jar");
    byte[] bytes = Files.readAllBytes(jar);
    bytes[10] ^= 1;
    FileTime time = Files.getLastModifiedTime(jar);
    Files.setLastModifiedTime(Files.write(jar, bytes), time);

    assertThat(sourceOfTheMainClass(home)).contains(jar.getFileName().toString());
  }

  private static String sourceOfTheMainClass(Path home) {
    Map<String, String> environment =
        Map.of(
            Handshake.COOKIE_VARIABLE,
            Handshake.COOKIE,
            "LOAM_CACHE",
            "false",
            "LOAM_JAVA_OPTS",
            "-Xlog:class+load:file=classes.txt");
    new Run(home, environment, "/bin/sh", "terraform-provider-notes_v0.1.0")
        .awaitOutput("|grpc|")
        .close();
    return Io.read(home.resolve("classes.txt"))
        .lines()
        .filter(line -> line.contains(" dev.loam.launcher.Launcher "))
        .findFirst()
        .orElseThrow();
  }

  @Test
  @Order(7)
  void theGuidesImageHasTheLauncherAsItsEntryPoint() {
    edit("pom.xml", "</plugins>", Images.guide("xml") + "</plugins>");
    maven
        .run(
            project,
            "-DskipTests",
            "package",
            "jib:buildTar",
            "-Dbase.image=scratch",
            "-Djib.disableUpdateChecks=true",
            "-Djib.baseImageCache=" + directory.resolve("jib"))
        .expect(0);
    assertThat(Images.help(project.resolve("target/jib-image.tar"), directory.resolve("image")))
        .contains("This is the provider notes 0.1.0");
    assertThat(project.resolve("target/provider").toFile().list())
        .noneMatch(jar -> jar.contains("host") || jar.contains("sqlite"));
  }

  @Test
  @Order(8)
  void theBuildFailsOnABreakSinceTheReleaseAndOnAMistakeInAModel() {
    edit("src/main/java/com/acme/Note.java", "int shelfLife", "String shelfLife");
    edit("src/main/java/com/acme/Note.java", "long size", "long bytes");
    assertThat(maven.run(project, "-DskipTests", "verify").expect(1).out())
        .contains(
            "The schema breaks users of 0.1.0",
            "notes_note: shelf_life has changed from number to string without an upgrade",
            "notes_note: size was removed");
    edit("src/main/java/com/acme/Note.java", "String shelfLife", "StringBuilder shelfLife");
    assertThat(maven.run(project, "-DskipTests", "package").expect(1).out())
        .contains("Spec.shelfLife: Loam cannot store java.lang.StringBuilder");
  }
}
