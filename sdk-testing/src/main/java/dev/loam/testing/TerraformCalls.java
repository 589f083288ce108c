package dev.loam.testing;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes each call from a configuration of its own, under real terraform or tofu. */
record TerraformCalls(ScenarioFixture fixture, String program) implements Calls {
  @Override
  public Value read(Request dataSource) {
    WorkingDirectory directory = with("data", dataSource, body(Category.DATA_SOURCE, dataSource));
    directory.apply();
    return directory.onlyState(schema(Category.DATA_SOURCE, dataSource));
  }

  @Override
  public Value call(Request function) {
    FunctionType signature = fixture.provider().schema().function(function.type());
    List<String> arguments = new ArrayList<>();
    for (Attribute parameter : signature.parameters()) {
      String argument = "local.arguments." + parameter.name();
      if (!signature.variadic() || arguments.size() < signature.parameters().size() - 1) {
        arguments.add(argument);
      } else if (!function.value().get(parameter.name()).isNull()) {
        arguments.add(argument + "...");
      }
    }
    String call =
        "${provider::%s::%s(%s)}"
            .formatted(fixture.provider().name(), function.type(), String.join(", ", arguments));
    WorkingDirectory directory = new WorkingDirectory(fixture, program);
    directory.configure(
        new JsonObject()
            .put("locals", Map.of("arguments", WorkingDirectory.literal(function.value())))
            .put("output", Map.of("result", Map.of("value", call, "sensitive", true))));
    directory.apply();
    return Conversion.GIVEN.convert(
        directory.outputs().get("result"), signature.result(), AttributePath.ROOT);
  }

  @Override
  public void open(Request ephemeral) {
    with("ephemeral", ephemeral, body(Category.EPHEMERAL, ephemeral)).events("plan", "-json");
  }

  @Override
  public List<String> invoke(Request action) {
    return with("action", action, Map.of("config", body(Category.ACTION, action)))
        .events("apply", "-auto-approve", "-json", "-invoke=action." + action.type() + ".test")
        .stream()
        .filter(event -> event.get("type").equals(Value.of("action_progress")))
        .map(event -> event.get("hook").get("message").asString())
        .toList();
  }

  @Override
  public List<Value> list(Request query) {
    WorkingDirectory directory = new WorkingDirectory(fixture, program);
    directory.configure(new JsonObject());
    JsonObject block =
        new JsonObject()
            .put("provider", fixture.provider().name())
            .put("include_resource", true)
            .put("limit", LIST_LIMIT)
            .put("config", body(Category.LIST, query));
    directory.write("main.tfquery.json", blocks("list", query, block));
    return directory.events("query", "-json").stream()
        .map(event -> event.get("list_resource_found").get("resource_object"))
        .filter(Value::isPresent)
        .map(
            object ->
                Conversion.GIVEN.convert(
                    object, fixture.schema(query.type()).type(), AttributePath.ROOT))
        .toList();
  }

  private WorkingDirectory with(String kind, Request request, Object body) {
    WorkingDirectory directory = new WorkingDirectory(fixture, program);
    directory.configure(blocks(kind, request, body));
    return directory;
  }

  private static JsonObject blocks(String kind, Request request, Object body) {
    return new JsonObject().put(kind, Map.of(request.type(), Map.of("test", body)));
  }

  private Value body(Category category, Request request) {
    return WorkingDirectory.body(schema(category, request), request.value());
  }

  private Schema schema(Category category, Request request) {
    return fixture.provider().schema().of(category, request.type());
  }
}
