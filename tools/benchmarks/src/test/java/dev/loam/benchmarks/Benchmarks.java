package dev.loam.benchmarks;

import java.util.List;
import java.util.Optional;

/**
 * Runs the benchmarks that are named, or all. A name may be followed by a size, as in {@code
 * controller=2000}.
 */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    for (String argument :
        arguments.length == 0
            ? List.of(
                "terraform",
                "types",
                "openapi",
                "agent",
                "stores",
                "policy",
                "memory",
                "for_each",
                "graph",
                "edit",
                "engine",
                "export",
                "controller")
            : List.of(arguments)) {
      String[] parts = argument.split("=", 2);
      Optional<Integer> size =
          parts.length > 1 ? Optional.of(Integer.parseInt(parts[1])) : Optional.empty();
      switch (parts[0]) {
        case "terraform" ->
            size.map(List::of).orElse(List.of(1, 1000)).forEach(Plans::underTerraform);
        case "agent" -> Plans.underTheAgent(size.orElse(10_000));
        case "stores" -> Stores.run(size.orElse(10_000));
        case "policy" -> Plans.withAPolicy(size.orElse(10_000));
        case "types" -> ManyTypes.run(size.orElse(200));
        case "openapi" -> GeneratedProviders.run(size.orElse(100));
        case "memory" -> Plans.throughALife(size.orElse(100_000));
        case "for_each" -> Plans.withForEach(size.orElse(10_000));
        case "graph" -> GraphChanges.run(size.orElse(10_000));
        case "edit" -> Edits.run(size.orElse(10_000));
        case "engine" -> Sets.run();
        case "export" -> Exports.run(size.orElse(20_000));
        case "controller" -> new Readiness(size.orElse(10_000)).run();
        default ->
            throw new IllegalArgumentException(
                argument
                    + " is not one of terraform, types, openapi, agent, stores, memory, for_each,"
                    + " graph, edit, engine, export and controller");
      }
    }
    System.exit(0);
  }
}
