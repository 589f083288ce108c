package dev.loam.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what {@code terraform show -json} prints for a plan. */
final class PlanInput {
  private static final int MAX_MEBIBYTES = 256;

  private PlanInput() {}

  /** Returns the objects that will exist after the plan, or empty if the file is something else. */
  static Optional<List<PlannedObject>> read(
      Path file, Map<String, ProviderSource> sources, Consumer<String> warn) {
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
      return start.matches("(?s)\\W*\\{.*")
              && Stream.of(
                      "\"format_version\"",
                      "\"terraform_version\"",
                      "\"resource_changes\"",
                      "\"applyable\"",
                      "\"configuration\"")
                  .anyMatch(start::contains)
          ? Optional.of(resources(Json.parse(bytes), sources, warn))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot export " + file,
          e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }

  private static List<PlannedObject> resources(
      Value plan, Map<String, ProviderSource> sources, Consumer<String> warn) {
    if (plan.get("planned_values").isNull() && plan.get("resource_changes").isNull()) {
      throw new IllegalArgumentException(
          "it is a state, not a plan; run terraform plan -out=FILE and terraform show -json FILE");
    }
    if (plan.get("errored").equals(Value.of(true))
        || !JsonValues.elements(plan.get("deferred_changes")).isEmpty()) {
      throw new IllegalArgumentException(
          "the plan failed or has deferred changes, so it may leave objects out");
    }
    List<PlannedObject> wanted =
        JsonValues.elements(plan.get("resource_changes")).stream()
            .filter(
                change ->
                    change.get("mode").equals(Value.of("managed"))
                        && change.get("change").get("after").isPresent())
            .map(change -> wanted(change, plan.get("configuration").get("root_module"), sources))
            .toList();
    wanted.stream()
        .filter(each -> each.source().isEmpty())
        .map(PlannedObject::type)
        .distinct()
        .sorted()
        .forEach(
            type ->
                warn.accept(
                    "No provider that was given has " + type + ", so its data is as in the plan."));
    return wanted;
  }

  private static PlannedObject wanted(
      Value resource, Value root, Map<String, ProviderSource> sources) {
    String type = resource.get("type").asString();
    String provider = resource.get("provider_name").asString().replaceFirst(".*/", "");
    Value change = resource.get("change");
    Value expressions = declaration(resource, root).get("expressions");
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
        List.of());
  }

  private static Value declaration(Value resource, Value root) {
    Value module = root;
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
    return JsonValues.elements(module.get("resources")).stream()
        .filter(
            declared ->
                Stream.of("mode", "type", "name")
                    .allMatch(key -> declared.get(key).equals(resource.get(key))))
        .findFirst()
        .orElse(Value.nullOf(Type.DYNAMIC));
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
