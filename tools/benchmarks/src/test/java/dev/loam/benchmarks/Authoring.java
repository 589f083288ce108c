package dev.loam.benchmarks;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Maven;
import dev.loam.openapi.GeneratedProject;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times what an author waits for: a provider's build, and its tests. */
final class Authoring {
  private Authoring() {}

  static void build(int types) {
    Path home = Machine.newDirectory();
    Maven maven = new Maven(home.resolve("repository")).withThisBuild();
    Path generated = home.resolve("generated");
    new GeneratedProject(generated)
        .init(Io.write(home.resolve("api.yaml"), GeneratedProviders.document(types)), "things");

    Map<String, Path> projects =
        new TreeMap<>(
            Map.of(
                "a new provider",
                maven.generate(home.resolve("new")),
                types + " generated resources",
                generated));
    projects.forEach(
        (name, project) -> {
          Function<String, Supplier<Race.Lap>> run =
              goal ->
                  () ->
                      Race.Lap.of(() -> maven.run(project, "-DskipTests", "clean", goal).expect(0));
          new Race()
              .add("mvn clean compile", run.apply("compile"))
              .add("mvn clean package", run.apply("package"))
              .run("building " + name + ", without tests", 1, 3);
        });
  }

  static void scenarios(int steps) {
    for (int count : List.of(1, steps)) {
      Race race = new Race();
      for (TestHost host :
          List.of(TestHost.TERRAFORM, TestHost.TOFU, TestHost.AGENT, TestHost.IN_PROCESS)) {
        race.add(host.name(), () -> Race.Lap.of(() -> applies(host, count)));
      }
      race.run("a Scenario of " + count + " applies and a destroy", 1, 3);
    }
  }

  private static void applies(TestHost host, int count) {
    Lab lab = new Lab(Machine.newDirectory());
    try (Scenario scenario =
        Scenario.on(host, new LabProvider(), Map.of("directory", lab.directory().toString()))) {
      TestResource thing = scenario.resource("lab_thing");
      IntStream.rangeClosed(1, count)
          .forEach(size -> thing.apply(Map.of("name", "it", "size", size)));
    }
  }
}
