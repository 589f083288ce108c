package dev.loam.export;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.export.shape.Shapes;
import dev.loam.launcher.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints what is planned as assets for policy tools. */
@Command(
    description =
        "Print a Terraform plan, an agent configuration or Kubernetes manifests as assets for"
            + " policy tools. No provider is configured.")
final class ExportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "INPUT",
      arity = "0..1",
      description =
          "The output of terraform show -json PLAN, or a file or a directory of YAML or JSON.")
  private @Nullable Path input;

  @Mixin private InputOptions options;

  @Option(
      names = "--ancestor",
      paramLabel = "NAME",
      description = "An ancestor of every asset, such as projects/web. Repeatable, nearest first.")
  private List<String> ancestors = new ArrayList<>();

  @Option(
      names = "--shapes",
      paramLabel = "FILE",
      description = "YAML with the Google API shapes of more resource types. Repeatable.")
  private List<Path> shapeFiles = new ArrayList<>();

  @Option(
      names = "--discovery",
      paramLabel = "PATH",
      description =
          "A Google discovery document, or a directory of them named like container.v1.json, in"
              + " place of the built-in ones. Repeatable.")
  private List<Path> discovery = new ArrayList<>();

  @Option(
      names = "--check-shapes",
      description =
          "Do not export. List the provider's arguments that match no API field, and the shapes'"
              + " rules that are stale. Exit 2 if there are any.")
  private boolean checkShapes;

  ExportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (checkShapes == (input != null)) {
      throw Failure.of("Nothing to do", "Give either INPUT or --check-shapes.");
    }
    Shapes shapes = new Shapes(shapeFiles, discovery);
    return input == null ? check(shapes) : export(input, shapes);
  }

  private int check(Shapes shapes) {
    Collection<ProviderSource> sources = options.providers.load(invocation).values();
    List<String> problems = new ArrayList<>();
    for (String type : shapes.types()) {
      sources.stream()
          .flatMap(source -> Stream.ofNullable(source.schema().resources().get(type)))
          .findFirst()
          .map(resource -> shapes.check(type, resource.schema()))
          .orElse(List.of("no provider that was given has this type"))
          .forEach(problem -> problems.add(type + ": " + problem));
    }
    problems.forEach(invocation.out()::println);
    if (problems.isEmpty()) {
      invocation
          .out()
          .println("All " + shapes.types().size() + " shapes fit the provider and the APIs.");
    }
    return problems.isEmpty() ? 0 : 2;
  }

  private int export(Path input, Shapes shapes) {

    Set<String> warned = new HashSet<>();
    Consumer<String> warn =
        message -> {
          if (warned.add(message)) {
            invocation.err().println("Warning: " + message);
          }
        };
    Assets assets = new Assets(shapes, ancestors, warn);
    List<PlannedObject> wanted =
        options.read(
            input, Optional.empty(), options.providers.loadAny(invocation), invocation, warn);
    wanted.stream()
        .filter(each -> each.state().isUnknown())
        .forEach(
            each ->
                warn.accept(
                    "The instances of "
                        + each.address()
                        + " are left out, since they are not known before an apply."));
    // Made whole before any is printed, so that a failure cannot leave a shorter list that passes a
    // policy.
    invocation
        .out()
        .println(
            wanted.stream()
                .filter(PlannedObject::remains)
                .sorted(Comparator.comparing(PlannedObject::address))
                .map(each -> "\n" + Json.print(assets.of(each)))
                .collect(joining(",", "[", "\n]")));
    return 0;
  }
}
