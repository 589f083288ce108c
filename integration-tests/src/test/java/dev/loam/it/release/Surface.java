package dev.loam.it.release;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.JsonSchema;
import dev.loam.api.Batchable;
import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.Registry;
import dev.loam.api.ResourceOptions;
import dev.loam.api.TypeOptions;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.value.Documents;
import dev.loam.it.world.Built;
import dev.loam.it.world.InJvm;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Value;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.annotation.Annotation;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * All that users can write a program against, as one line for each promise. A break takes a line
 * away.
 */
final class Surface {
  private static final Map<String, String> PACKAGES =
      Map.of(
          "dev.loam.schema",
          "sdk-schema",
          "dev.loam.api",
          "sdk-api",
          "dev.loam.api.model",
          "sdk-api",
          "dev.loam.testing",
          "sdk-testing",
          "dev.loam.agent",
          "host-polling");

  /** Only Loam implements these, as their Javadoc says, so they may gain methods. */
  private static final Set<Class<?>> OURS =
      Set.of(
          Context.class,
          Registry.class,
          Connected.class,
          ResourceOptions.class,
          TypeOptions.class,
          dev.loam.api.Plan.class,
          Batchable.Lookup.class,
          Batchable.Change.class);

  private Surface() {}

  static Stream<String> javaApi() {
    return PACKAGES.entrySet().stream()
        .flatMap(
            each ->
                Stream.of(
                        Built.ROOT
                            .resolve(
                                each.getValue()
                                    + "/src/main/java/"
                                    + each.getKey().replace('.', '/'))
                            .toFile()
                            .list())
                    .filter(file -> file.matches("[A-Z]\\w+\\.java"))
                    .map(
                        file ->
                            Built.<Class<?>>io(
                                () ->
                                    Class.forName(
                                        each.getKey() + "." + file.replace(".java", "")))))
        .flatMap(Surface::describe);
  }

  static Stream<String> describe(Class<?> type) {
    if (!isVisible(type.getModifiers())) {
      return Stream.empty();
    }
    List<String> facts =
        new ArrayList<>(
            List.of(
                (type.isAnnotation()
                        ? "is an annotation"
                        : type.isInterface() ? "is an interface" : "is a class")
                    + parameters(type.getTypeParameters())));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .filter(parent -> !parent.equals(Object.class))
        .forEach(parent -> facts.add("is a " + parent.getTypeName()));
    if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed() && !OURS.contains(type)) {
      facts.add(
          "can be implemented with "
              + Stream.of(type.getMethods())
                  .filter(
                      method ->
                          Modifier.isAbstract(method.getModifiers())
                              && method.getDefaultValue() == null
                              && method.getDeclaringClass() != Annotation.class)
                  .map(Method::getName)
                  .sorted()
                  .toList());
    }
    Stream.ofNullable(type.getAnnotation(Target.class))
        .flatMap(target -> Stream.of(target.value()))
        .forEach(place -> facts.add("goes on a " + place));
    Stream.of(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()))
        .forEach(
            field ->
                facts.add("has " + field.getGenericType().getTypeName() + " " + field.getName()));
    Stream.concat(Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(
            member ->
                isVisible(member.getModifiers())
                    && !member.isSynthetic()
                    && !member.getName().matches("equals|hashCode|toString"))
        .forEach(member -> facts.add("has " + signature(member)));
    return Stream.concat(
        facts.stream()
            .map(
                fact ->
                    (type.getName()
                        + " "
                        + fact.replaceAll(
                            "\\b(java\\.(lang|util)|dev\\.loam\\.(api|schema))\\.(?=[A-Z])", ""))),
        Stream.of(type.getDeclaredClasses()).flatMap(Surface::describe));
  }

  private static String signature(Executable member) {
    return (Modifier.isStatic(member.getModifiers()) ? "static " : "")
        + (member instanceof Method method
            ? method.getGenericReturnType().getTypeName() + " " + method.getName()
            : "new")
        + parameters(member.getTypeParameters())
        + Stream.of(member.getGenericParameterTypes())
            .map(java.lang.reflect.Type::getTypeName)
            .collect(joining(", ", "(", member.isVarArgs() ? "...)" : ")"))
        + Stream.of(member.getExceptionTypes())
            .map(thrown -> " throws " + thrown.getName())
            .collect(joining());
  }

  private static String parameters(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(
                variable ->
                    variable
                        + Stream.of(variable.getBounds())
                            .filter(bound -> !bound.equals(Object.class))
                            .map(bound -> " extends " + bound.getTypeName())
                            .collect(joining()))
            .collect(joining(", ", "<", ">"));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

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
        Built.read(
            Built.ROOT.resolve("tools/maven-plugin/target/classes/META-INF/maven/plugin.xml"));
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
