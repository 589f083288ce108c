package dev.loam.it.release;

import dev.loam.agent.config.JsonSchema;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.value.Documents;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Value;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * All but the Java API that users can write a program against, as one line for each promise. A
 * break takes a line away.
 */
final class Surface {
  private Surface() {}

  static Stream<String> commands() {
    PrintWriter nowhere = new PrintWriter(new StringWriter());
    Invocation invocation =
        new Invocation("loam", List::of, Map.of(), nowhere, nowhere, new Cancellation());
    return ServiceLoader.load(Host.class).stream()
        .map(ServiceLoader.Provider::get)
        .flatMap(
            host -> {
              CommandLine group = new CommandLine(host.command(invocation));
              host.subcommands(invocation).forEach(group::addSubcommand);
              return command("loam " + host.name(), group);
            });
  }

  private static Stream<String> command(String name, CommandLine command) {
    var spec = command.getCommandSpec();
    return Stream.of(
            Stream.of(
                name
                    + " needs "
                    + spec.args().stream()
                        .filter(argument -> argument.required())
                        .map(
                            argument ->
                                argument instanceof CommandLine.Model.OptionSpec option
                                    ? option.longestName()
                                    : argument.paramLabel())
                        .sorted()
                        .toList()),
            spec.positionalParameters().stream()
                .map(
                    parameter ->
                        name + " takes " + parameter.paramLabel() + " at " + parameter.index()),
            spec.options().stream()
                .flatMap(
                    option ->
                        Stream.of(option.names())
                            .map(
                                flag ->
                                    name
                                        + " takes "
                                        + flag
                                        + (option.arity().max() > 0 ? " with a value" : "")
                                        + (option.isMultiValue()
                                            ? ", repeatedly"
                                            : option.arity().max() > 0
                                                    && option.initialValue() != null
                                                ? ", by default " + option.initialValue()
                                                : ""))),
            command.getSubcommands().entrySet().stream()
                .flatMap(sub -> command(name + " " + sub.getKey(), sub.getValue())))
        .flatMap(lines -> lines);
  }

  static Stream<String> agentConfig() {
    return fields("config", JsonSchema.of(InJvm.of(new Vault())));
  }

  static Stream<String> customResources() {
    return Kind.of(InJvm.of(new Vault()), Kind.GROUP_SUFFIX, List.of()).stream()
        .flatMap(
            kind -> {
              Value spec = Crds.definition(kind).get("spec");
              return Stream.concat(
                  Stream.of(
                      kind.name() + " is " + kind.crdName() + ", " + spec.get("scope").asString()),
                  spec.get("versions").elements().stream()
                      .flatMap(
                          version ->
                              fields(
                                  kind.name() + "/" + version.get("name").asString(),
                                  version.get("schema").get("openAPIV3Schema"))));
            });
  }

  /** Lists the places in a JSON Schema, with what each takes and needs. */
  private static Stream<String> fields(String path, Value schema) {
    if (!schema.hasEntries()) {
      return Stream.empty();
    }
    Function<String, Stream<Value>> all =
        key ->
            schema.get(key).hasElements()
                ? schema.get(key).elements().stream()
                : Stream.of(schema.get(key)).filter(Value::isPresent);
    Map<String, Value> properties =
        schema.get("properties").hasEntries() ? schema.get("properties").entries() : Map.of();
    return Stream.of(
            Stream.of(path),
            all.apply("enum").map(choice -> path + " may be " + choice),
            Stream.of(schema.get("type"))
                .filter(type -> Documents.isText(type) && !path.startsWith("config"))
                .map(type -> path + " is of type " + type.asString()),
            Stream.of(path + " needs " + all.apply("required").toList())
                .filter(any -> !properties.isEmpty()),
            properties.entrySet().stream()
                .flatMap(property -> fields(path + "." + property.getKey(), property.getValue())),
            all.apply("anyOf").flatMap(form -> fields(path, form)),
            fields(path + "[]", schema.get("items")),
            fields(path + ".*", schema.get("additionalProperties")))
        .flatMap(lines -> lines);
  }

  static Stream<String> mavenGoals() {
    String descriptor =
        Io.read(Built.ROOT.resolve("tools/maven-plugin/target/classes/META-INF/maven/plugin.xml"));
    return matches("<mojo>(.*?)</mojo>", descriptor)
        .flatMap(
            mojo -> {
              String goal = "loam:" + matches("<goal>(.*?)</goal>", mojo).findFirst().orElseThrow();
              List<String> parameters =
                  matches("<parameter>(.*?)</parameter>", mojo)
                      .filter(parameter -> parameter.contains("<editable>true"))
                      .toList();
              Function<String, String> name =
                  parameter -> matches("<name>(.*?)</name>", parameter).findFirst().orElseThrow();
              return Stream.of(
                      Stream.of(
                          goal
                              + " needs "
                              + parameters.stream()
                                  .filter(parameter -> parameter.contains("<required>true"))
                                  .map(name)
                                  .toList()),
                      parameters.stream()
                          .map(parameter -> goal + " takes <" + name.apply(parameter) + ">"),
                      matches("\\$\\{(loam\\.\\w+)}", mojo)
                          .map(property -> goal + " takes -D" + property))
                  .flatMap(lines -> lines);
            });
  }

  private static Stream<String> matches(String regex, String text) {
    return Pattern.compile(regex, Pattern.DOTALL)
        .matcher(text)
        .results()
        .map(match -> match.group(1));
  }
}
