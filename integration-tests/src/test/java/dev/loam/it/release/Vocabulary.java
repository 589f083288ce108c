package dev.loam.it.release;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Schemas;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Built;
import dev.loam.launcher.ProviderJars;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words that scripts, dashboards and manifests rely on, beyond what {@link Surface} lists. */
final class Vocabulary {
  private static final Pattern NAME =
      Pattern.compile(
          "\\bLOAM_[A-Z_]+|(?<=\")(loam\\.dev/[a-z-]+|loam_[a-z_]+(?=\"[,)])|/(healthz|readyz|metrics))"
              + "|(?<=(event|about)\\(\")[a-z]+");

  private Vocabulary() {}

  /**
   * Returns the environment variables, Kubernetes keys, metrics, routes and events in the source,
   * and the closed sets of words.
   */
  static Stream<String> names() {
    Stream<String> written =
        Stream.of(
                "internal/engine",
                "internal/reconciler",
                "internal/launcher",
                "sdk-testing",
                "internal/monitoring",
                "host-polling",
                "host-k8s",
                "host-terraform",
                "internal/bridge",
                "tools/packager")
            .flatMap(
                module ->
                    Io.io(
                        () -> {
                          try (Stream<Path> files =
                              Files.walk(Built.ROOT.resolve(module + "/src/main"))) {
                            return files.toList();
                          }
                        })
                        .stream())
            .filter(file -> file.toString().matches(".*\\.(java|sh)"))
            .flatMap(file -> NAME.matcher(Io.read(file)).results())
            .map(found -> found.group());
    return Stream.of(
            written,
            Stream.of(Phase.values()).map(phase -> "phase " + phase.label()),
            Stream.of(Change.Action.values()).map(action -> "action " + action.verb()),
            Stream.of(Held.Reason.values()).map(reason -> "hold " + reason),
            Stream.of(Io.io(() -> Class.forName("dev.loam.k8s.cluster.Reason").getEnumConstants()))
                .map(reason -> "reason " + reason))
        .flatMap(names -> names);
  }

  /** Returns the fields of what the commands print as JSON, from a run of each. */
  static Stream<String> jsonOutput() {
    Path directory = Built.SCRATCH.resolve("vocabulary-" + UUID.randomUUID());
    Lab lab = new Lab(directory.resolve("lab"));
    Path config = directory.resolve("agent.yaml");
    List<Object> state = List.of("--state", directory.resolve("state.db"));
    StringBuilder events = new StringBuilder();
    Function<List<?>, String> loam =
        arguments ->
            new InJvm(
                    InJvm.of(new LabProvider()),
                    Map.of("LAB_DIRECTORY", lab.directory().toString()),
                    arguments)
                .awaitEnd();
    Consumer<List<?>> agent =
        arguments -> events.append(loam.apply(List.of("agent", arguments, "--json")));

    lab.put(Map.of("id", "theirs", "name", "c", "size", "1"));
    lab.set("after-create.b", Lab.Hook.FAIL);
    Io.write(
        config,
        "resource: {lab_thing: {a: {name: a}, b: {name: b}, c: {name: c}}}\n"
            + "import: [{to: lab_thing.c, id: theirs}]\n"
            + "output: {size: {value: 1}}");
    Stream.of("validate", "graph").forEach(command -> agent.accept(List.of(command, config)));
    Stream.of("plan", "apply", "apply")
        .forEach(command -> agent.accept(List.of(command, config, state)));
    Stream.of(
            "status",
            "output",
            "audit",
            List.of("backup", directory.resolve("copy.db")),
            List.of("resolve", "lab_thing.b", "--not-created"),
            List.of("replace", "lab_thing.a"),
            List.of("forget", "lab_thing.c"),
            List.of("forget", "absent"),
            List.of("restore", directory.resolve("copy.db")))
        .forEach(command -> agent.accept(List.of(command, state)));
    Io.write(
        config,
        "resource: {lab_thing: {d: {name: d}}}\nmoved: [{from: lab_thing.a, to: lab_thing.d}]");
    agent.accept(List.of("plan", config, state));

    Value asset =
        Json.parse(loam.apply(List.of("export", config, "--ancestor=projects/a")))
            .elements()
            .get(0);
    return Stream.concat(
        events
            .toString()
            .lines()
            .map(Json::parse)
            .flatMap(event -> fields("event " + event.get("event").asString(), event)),
        Stream.of(
                fields("asset", asset),
                fields("asset resource", asset.get("resource")),
                fields("asset loam", asset.get("loam")))
            .flatMap(lines -> lines));
  }

  /** Returns the types and attributes of the sample providers. */
  static Stream<String> samples() {
    return Stream.of("local", "postgres", "kafka", "shell", "rest", "module")
        .map(name -> ProviderJars.at(Built.ROOT.resolve("samples/" + name + "/target/provider")))
        .map(jars -> jars.providers().get(0).schema())
        .flatMap(
            provider ->
                Stream.concat(
                    provider.functions().keySet().stream()
                        .map(name -> "function " + provider.name() + "::" + name),
                    Stream.of(Category.values())
                        .flatMap(
                            category ->
                                provider.all(category).entrySet().stream()
                                    .flatMap(
                                        type ->
                                            attributes(
                                                category.label() + " " + type.getKey(),
                                                type.getValue())))));
  }

  private static Stream<String> attributes(String path, Schema schema) {
    return Stream.concat(
        Stream.of(
            path
                + " needs "
                + schema.attributes().stream()
                    .filter(Schemas::mustBeWritten)
                    .map(Attribute::name)
                    .toList()),
        schema.attributes().stream()
            .flatMap(
                attribute ->
                    attribute.isNested()
                        ? attributes(path + "." + attribute.name(), attribute.nested())
                        : Stream.of(path + "." + attribute.name() + " is " + attribute.type())));
  }

  private static Stream<String> fields(String name, Value object) {
    return object.entries().entrySet().stream()
        .map(
            field ->
                name
                    + " has "
                    + field.getKey()
                    + ": "
                    + field.getValue().kind().name().toLowerCase(Locale.ROOT));
  }
}
