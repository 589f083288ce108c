package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.it.world.Built;
import dev.loam.it.world.Maven;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Loam's own build, as others get it. */
class MavenIT {
  @TempDir Path directory;

  private Path copyOfTheCheckout(Predicate<Path> wanted) {
    Path copy = directory.resolve("copy");
    Io.files(Built.ROOT).stream()
        .map(Built.ROOT::relativize)
        .filter(
            file -> !file.toString().matches("(.*/)?(target|\\.git)(/.*)?") && wanted.test(file))
        .forEach(file -> Io.copy(Built.ROOT.resolve(file), copy.resolve(file)));
    return copy;
  }

  @Test
  void theBuildFailsWhenOneHostUsesAnother() {
    Path copy = copyOfTheCheckout(file -> file.endsWith("pom.xml"));
    Path pom = copy.resolve("host-k8s/pom.xml");
    Io.write(
        pom,
        Io.read(pom).replace("<artifactId>loam-host-monitoring", "<artifactId>loam-host-polling"));
    assertThat(
            new Maven(directory.resolve("repository"))
                .run(copy, "-pl", "host-k8s", "-am", "validate")
                .expect(1)
                .all())
        .contains("loam-host-k8s may use only", "loam-host-polling");
  }

  /** It builds everything again, so it is for the long run. */
  @TestFactory
  Stream<DynamicTest> aCloneOfAGitUrl() {
    return Stream.of(
            DynamicTest.dynamicTest(
                "installs all that a new provider needs",
                () -> {
                  Path origin = copyOfTheCheckout(file -> true);
                  new Run(
                          origin,
                          Map.of(),
                          "sh",
                          "-c",
                          "git init -q && git add -A && git -c user.name=test -c"
                              + " user.email=test@example.com commit -qm test")
                      .expect(0);
                  new Run(directory, Map.of(), "git", "clone", "-q", "file://" + origin, "clone")
                      .expect(0);
                  Maven maven = new Maven(directory.resolve("repository"));
                  maven
                      .run(directory.resolve("clone"), "-DskipTests", "-Prelease", "install")
                      .expect(0);
                  assertThat(
                          maven
                              .repository()
                              .resolve("dev/loam/loam-sdk-api/" + Maven.VERSION)
                              .toFile()
                              .list())
                      .anyMatch(jar -> jar.endsWith("-sources.jar"))
                      .anyMatch(jar -> jar.endsWith("-javadoc.jar"));
                  assertThat(
                          directory.resolve("clone/samples/local/target/release").toFile().list())
                      .anyMatch(name -> name.endsWith(".zip"));
                  new Run(directory, Map.of(), "rm", "-rf", "clone").expect(0);
                  assertThat(
                          maven
                              .run(maven.generate(directory.resolve("new")), "verify")
                              .expect(0)
                              .out())
                      .contains("Tests run: 2, Failures: 0");
                }))
        .filter(any -> LongRun.ON);
  }
}
