package dev.loam.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;

/** Plans one resource of a provider that has many types, beside one that has few. */
final class ManyTypes {
  private static final String TYPE =
      """
      static final class T%1$d implements Resource<T%1$d.Spec, T%1$d.Status> {
        record Rule(String action, @Default("80") @Range(min = 1) int port, List<String> sources) {}
        record Spec(@Replaces @Description("Its name.") String name, Optional<String> note, @Default("3") int size,
            @Default("true") boolean enabled, Map<String, String> labels, Optional<Secret<String>> token, List<Rule> rules) {}
        record Status(@Stable String id, long version) {}
        public Status create(Spec spec, Context context) { return new Status("a", 1); }
        public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) { return Optional.of(last); }
        public void delete(State<Spec, Status> last, Context context) {}
      }
      """;

  private ManyTypes() {}

  static void run(int types) {
    Map<Integer, Terraform> rivals = new TreeMap<>();
    for (int count : List.of(5, types)) {
      Path directory = Built.SCRATCH.resolve("types-" + UUID.randomUUID());
      Terraform terraform =
          Terraform.installed(
                  "terraform", directory, "example.com/loam/local", mirror(directory, count))
              .configure("resource \"local_t0\" \"it\" { name = \"a\" }")
              .with("LOAM_CACHE", "false");
      terraform.apply().expect(0);
      rivals.put(count, terraform.with("LOAM_CACHE", ""));
    }
    Machine.jdks()
        .forEach(
            (jdk, environment) -> {
              Race race = new Race();
              rivals.forEach(
                  (count, terraform) -> {
                    environment.forEach(terraform::with);
                    race.add(
                        count + " types",
                        () -> Machine.settled(Race.Lap.of(() -> terraform.plan().expect(0))));
                  });
              race.run("terraform plan, one resource, " + jdk, 1, 11);
            });
  }

  /** Returns a copy of the local sample's mirror, with a generated provider in its place. */
  private static Path mirror(Path directory, int types) {
    Path classes = Io.directory(directory.resolve("classes"));
    Path source =
        Io.write(
            directory.resolve("Many.java"),
            """
            import dev.loam.api.*;
            import dev.loam.api.model.*;
            import java.util.*;
            public final class Many implements Provider {
              public String name() { return "local"; }
              public void define(Registry registry) { %s }
              %s
            }
            """
                .formatted(
                    each(types, "registry.resource(\"t%1$d\", T%1$d.class, T%1$d::new);\n"),
                    each(types, TYPE)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "--release",
                    "17",
                    "-proc:none",
                    "-d",
                    classes.toString(),
                    source.toString()))
        .isZero();
    Io.write(classes.resolve("META-INF/services/dev.loam.api.Provider"), "Many");
    return mirror(directory, classes, List.of());
  }

  /** Returns such a mirror with a provider's classes and its further libraries. */
  static Path mirror(Path directory, Path classes, List<Path> libraries) {
    Path mirror = directory.resolve("mirror");
    Io.copy(Built.LOCAL_MIRROR, mirror);
    Path jar =
        Io.files(mirror).stream()
            .filter(file -> file.getFileName().toString().startsWith("loam-sample-local"))
            .findFirst()
            .orElseThrow();
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), "."))
        .isZero();
    libraries.forEach(library -> Io.copy(library, jar.resolveSibling(library.getFileName())));
    new Run(
            directory,
            Map.of(),
            Path.of(System.getProperty("java.home"), "bin/java"),
            "-cp",
            jar.getParent().resolveSibling("runtime") + "/*",
            "dev.loam.terraform.SavedSchemas",
            jar.getParent())
        .expect(0);
    return mirror;
  }

  private static String each(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
  }
}
