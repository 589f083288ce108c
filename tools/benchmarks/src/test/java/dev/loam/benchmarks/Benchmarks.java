package dev.loam.benchmarks;

import dev.loam.it.world.Run;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the benchmarks that are named, or all. A name may be followed by a size, as in {@code
 * controller=2000}.
 */
public final class Benchmarks {
  private interface Work {
    void run(int size) throws Exception;
  }

  private record Benchmark(String name, int usualSize, Work work) {}

  private static final List<Benchmark> ALL =
      List.of(
          new Benchmark(
              "terraform",
              1000,
              size -> Stream.of(1, size).distinct().forEach(Plans::underTerraform)),
          new Benchmark("types", 200, ManyTypes::run),
          new Benchmark("openapi", 100, GeneratedProviders::run),
          new Benchmark("agent", 10_000, Plans::underTheAgent),
          new Benchmark("bridge", 1000, Bridged::files),
          new Benchmark("schemas", 5, Bridged::largeSchemas),
          new Benchmark("imports", 1000, Bridged::imports),
          new Benchmark("stores", 10_000, Stores::run),
          new Benchmark("policy", 10_000, Plans::withAPolicy),
          new Benchmark("memory", 100_000, Plans::throughALife),
          new Benchmark("for_each", 10_000, Plans::withForEach),
          new Benchmark("depends_on", 2000, GraphChanges::betweenCollections),
          new Benchmark("graph", 10_000, GraphChanges::run),
          new Benchmark("edit", 10_000, Edits::run),
          new Benchmark("engine", 0, any -> Sets.run()),
          new Benchmark("export", 20_000, Exports::run),
          new Benchmark("build", 100, Authoring::build),
          new Benchmark("kit", 20, Authoring::scenarios),
          new Benchmark("controller", 10_000, size -> new Readiness(size).run()));

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    List<String> names = ALL.stream().map(Benchmark::name).toList();
    for (String argument : arguments.length == 0 ? names : List.of(arguments)) {
      String[] parts = argument.split("=", 2);
      Benchmark benchmark =
          ALL.stream()
              .filter(each -> each.name().equals(parts[0]))
              .findFirst()
              .orElseThrow(
                  () -> new IllegalArgumentException(argument + " is not one of " + names));
      // A class-data archive has the classes of the first work that it saw.
      new Run(Machine.CACHE, Map.of(), "rm", "-rf", "loam").expect(0);
      benchmark.work().run(parts.length > 1 ? Integer.parseInt(parts[1]) : benchmark.usualSize());
    }
    System.exit(0);
  }
}
