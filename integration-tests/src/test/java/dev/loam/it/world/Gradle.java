package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gradle as an author runs it, with a home of its own. Closing it stops that home's daemons. */
public final class Gradle implements AutoCloseable {
  private final Path program = Programs.require("gradle");
  private final Path home;
  private final Maven maven;

  public Gradle(Path home, Maven maven) {
    this.home = home;
    this.maven = maven;
    // The timeout ends a daemon whose test was killed.
    Io.write(
        home.resolve("gradle.properties"),
        """
        org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=240m -Xmx1g
        org.gradle.daemon.idletimeout=120000
        kotlin.compiler.execution.strategy=in-process
        """);
  }

  public Run run(Path project, Map<String, String> environment, Object... arguments) {
    Map<String, String> all = new HashMap<>(environment);
    all.put("GRADLE_USER_HOME", home.toString());
    all.put("GRADLE_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return new Run(
        project,
        all,
        program,
        "--console=plain",
        "--warning-mode=fail",
        "-Dmaven.repo.local=" + maven.repository(),
        List.of(arguments));
  }

  public Run run(Path project, Object... arguments) {
    return run(project, Map.of(), arguments);
  }

  @Override
  public void close() {
    run(home, "--stop").expect(0);
  }
}
