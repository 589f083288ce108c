package dev.loam.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.gate.Rules;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what {@code terraform show -json} prints for a plan. */
final class PlanInput {
  private static final int MAX_MEBIBYTES = 256;
  private static final Set<String> REMOVALS = Set.of("[\"delete\"]", "[\"forget\"]", "[\"no-op\"]");

  private final Value configuration;
  private final Value variables;
  private final Map<String, ProviderSource> sources;

  /** The declarations in each module, by mode, type and name. */
  private final IdentityHashMap<Value, Map<List<Value>, Value>> declarations =
      new IdentityHashMap<>();

  private PlanInput(Value plan, Map<String, ProviderSource> sources) {
    configuration = plan.get("configuration");
    variables = plan.get("variables");
    this.sources = sources;
  }

  /** Returns the objects of a plan, or empty if the file is something else. */
  static Optional<List<PlannedObject>> read(Path file, Map<String, ProviderSource> sources) {
    if (Files.isDirectory(file)) {
      return Optional.empty();
    }
    try {
      byte[] bytes = LimitedFile.read(file, MAX_MEBIBYTES);
      // A shell on Windows saves it as UTF-16.
      String start = new String(bytes, 0, Math.min(bytes.length, 400), UTF_8).replace("\0", "");
      if (start.startsWith("PK")) {
        throw new IllegalArgumentException(
            "it is a saved plan; give what terraform show -json prints for it");
      }
      if (bytes.length < 400
          && start.matches("[\\s\\uFEFF\\uFFFD]*(\\{\\s*}|\\[\\s*]|null)?\\s*")) {
        throw new IllegalArgumentException(
            "it is empty, so it is not a plan, a configuration or a manifest");
      }
      if (start.contains("\"@level\"")
          || start.matches("(?s).*(Terraform|OpenTofu) (used the selected|will perform).*")) {
        throw new IllegalArgumentException(
            "it is the log of a plan; run terraform plan -out=FILE and terraform show -json FILE");
      }
      return start.matches("(?s)\\W*\\{.*")
              && Stream.of(
                      "\"format_version\"",
                      "\"terraform_version\"",
                      "\"resource_changes\"",
                      "\"applyable\"",
                      "\"planned_values\"",
                      "\"configuration\"")
                  .anyMatch(start::contains)
          ? Optional.of(resources(Json.parse(bytes), sources))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      throw Failure.of("Cannot read " + file, "there is no such file");
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot read " + file,
          e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }

  private static List<PlannedObject> resources(Value plan, Map<String, ProviderSource> sources) {
    if (plan.get("planned_values").isNull() && plan.get("resource_changes").isNull()) {
      throw new IllegalArgumentException(
          (plan.get("values").isPresent() || plan.get("lineage").isPresent()
                  ? "it is a state, not a plan"
                  : "it is not a whole plan, since it has no resource_changes")
              + "; run terraform plan -out=FILE and terraform show -json FILE");
    }
    if (plan.get("errored").equals(Value.of(true))
        || !JsonValues.elements(plan.get("deferred_changes")).isEmpty()) {
      throw new IllegalArgumentException(
          "the plan failed or has deferred changes, so it may leave objects out");
    }
    Value changes = plan.get("resource_changes");
    Value planned = plan.get("planned_values").get("root_module");
    if (changes.isPresent()
        ? !changes.hasElements()
        : planned.get("resources").isPresent() || planned.get("child_modules").isPresent()) {
      throw new IllegalArgumentException(
          "the plan is malformed: it has no list of resource_changes");
    }
    PlanInput input = new PlanInput(plan, sources);
    List<PlannedObject> wanted = new ArrayList<>();
    List<Value> all = JsonValues.elements(changes);
    for (int i = 0; i < all.size(); i++) {
      Value resource = all.get(i);
      String place = "the plan is malformed: resource_changes[" + i + "] ";
      if (!resource.hasEntries()
          || !Stream.of("address", "mode", "type").map(resource::get).allMatch(Documents::isText)
          || !resource.get("change").hasEntries()) {
        throw new IllegalArgumentException(place + "needs an address, a mode, a type and a change");
      }
      Value change = resource.get("change");
      if (resource.get("mode").equals(Value.of("data"))) {
        continue;
      }
      if (!change.get("after").hasEntries()
          && !(change.get("after").isNull()
              && REMOVALS.contains(Json.print(change.get("actions"))))) {
        throw new IllegalArgumentException(place + "has no object in change.after");
      }
      wanted.add(input.wanted(resource));
    }
    return wanted;
  }

  private PlannedObject wanted(Value resource) {
    String type = resource.get("type").asString();
    String provider =
        resource.get("provider_name").isNull()
            ? type.replaceFirst("_.*", "")
            : resource.get("provider_name").asString().replaceFirst(".*/", "");
    Value change = resource.get("change");
    Value declaration = declaration(resource);
    Value expressions = declaration.get("expressions");
    // In a module, the key of an inherited provider may have the module's name before it.
    String key =
        declaration.get("provider_config_key").isNull()
            ? provider
            : declaration.get("provider_config_key").asString();
    Value providers = configuration.get("provider_config");
    Value block =
        providers.get(key).isPresent()
            ? providers.get(key)
            : providers.get(key.replaceFirst(".*:", ""));
    return new PlannedObject(
        resource.get("address").asString(),
        provider,
        type,
        Optional.ofNullable(sources.get(provider))
            .filter(source -> source.schema().resources().containsKey(type)),
        overlay(change.get("after"), change.get("after_unknown"), change.get("after_sensitive")),
        // A dynamic block leaves no expression, so that only settles it for an attribute that is
        // wholly unknown.
        name ->
            expressions.isPresent()
                && (expressions.get(name).isNull()
                    ? change.get("after").get(name).isNull()
                    : isConstant(expressions.get(name))),
        name -> expressions.get(name).isPresent() && !isNull(expressions.get(name)),
        JsonValues.each(
            block.get("expressions"),
            setting -> setting(setting, block.get("module_address").isNull())),
        List.of(),
        subject(resource));
  }

  private static Rules.Subject subject(Value resource) {
    Value change = resource.get("change");
    List<String> given =
        JsonValues.elements(change.get("actions")).stream().map(Value::asString).toList();
    if (given.isEmpty()
        || !List.of("create", "update", "delete", "forget", "no-op").containsAll(given)) {
      throw new IllegalArgumentException(
          resource.get("address").asString()
              + " has the actions "
              + given
              + ", which this Loam does not know");
    }
    return new Rules.Subject(
        resource.get("type").asString(),
        resource.get("address").asString(),
        Value.of(""),
        Stream.of("delete", "create", "update").filter(given::contains).toList(),
        change.get("before"),
        overlay(change.get("after"), change.get("after_unknown"), Value.nullOf(Type.DYNAMIC)),
        true,
        name ->
            Stream.of("before_sensitive", "after_sensitive")
                .map(change::get)
                .anyMatch(
                    marks ->
                        Json.print(marks.hasEntries() ? marks.get(name) : marks).contains("true")));
  }

  /**
   * A plan has the values of the root module's variables, and of any other expression only what it
   * refers to.
   */
  private Value setting(Value expression, boolean inRoot) {
    if (!expression.hasEntries() || expression.entries().containsKey("constant_value")) {
      return expression.hasEntries() ? expression.get("constant_value") : expression;
    }
    List<Value> references = JsonValues.elements(expression.get("references"));
    if (!inRoot
        || references.size() != 1
        || !references.get(0).asString().matches("var\\.[\\w-]+")) {
      return Value.unknown(Type.DYNAMIC);
    }
    String name = references.get(0).asString().substring("var.".length());
    return configuration
            .get("root_module")
            .get("variables")
            .get(name)
            .get("sensitive")
            .equals(Value.of(true))
        ? Masks.SECRET
        : variables.get(name).isPresent()
            ? variables.get(name).get("value")
            : Value.unknown(Type.DYNAMIC);
  }

  private Value declaration(Value resource) {
    Value module = configuration.get("root_module");
    if (resource.get("module_address").isPresent()) {
      String[] steps =
          resource
              .get("module_address")
              .asString()
              .replaceAll("\\[(\\d+|\"(\\\\.|[^\"\\\\])*+\")]", "")
              .split("\\.", -1);
      for (int i = 1; i < steps.length; i += 2) {
        module = module.get("module_calls").get(steps[i]).get("module");
      }
    }
    return declarations
        .computeIfAbsent(
            module,
            each ->
                JsonValues.elements(each.get("resources")).stream()
                    .collect(
                        Collectors.toMap(
                            PlanInput::key, declared -> declared, (first, second) -> first)))
        .getOrDefault(key(resource), Value.nullOf(Type.DYNAMIC));
  }

  private static List<Value> key(Value resource) {
    return Stream.of("mode", "type", "name").map(resource::get).toList();
  }

  private static boolean isNull(Value expression) {
    return expression.hasEntries()
        && expression.entries().containsKey("constant_value")
        && expression.get("constant_value").isNull();
  }

  private static boolean isConstant(Value expression) {
    if (expression.hasElements()) {
      return expression.elements().stream().allMatch(PlanInput::isConstant);
    }
    return expression.hasEntries()
        && !expression.entries().isEmpty()
        && (expression.entries().containsKey("constant_value")
            || expression.entries().values().stream().allMatch(PlanInput::isConstant));
  }

  /** Puts together a value and the two trees of flags that mirror it. */
  private static Value overlay(Value value, Value unknown, Value sensitive) {
    if (sensitive.equals(Value.of(true)) && (value.isPresent() || unknown.equals(Value.of(true)))) {
      return Masks.SECRET;
    }
    if (unknown.equals(Value.of(true))) {
      return Value.unknown(Type.DYNAMIC);
    }
    Function<String, Value> part =
        step -> overlay(follow(value, step), follow(unknown, step), follow(sensitive, step));
    if (value.hasElements()) {
      return Value.tuple(
          IntStream.range(0, value.elements().size())
              .mapToObj(i -> part.apply(String.valueOf(i)))
              .toList());
    }
    return !value.hasEntries()
        ? value
        : Value.object(
            Stream.of(value, unknown)
                .filter(Value::hasEntries)
                .flatMap(object -> object.entries().keySet().stream())
                .distinct()
                .collect(Collectors.toMap(key -> key, part)));
  }

  private static Value follow(Value value, String step) {
    return PathText.follow(value, step).orElse(Value.nullOf(Type.DYNAMIC));
  }
}
