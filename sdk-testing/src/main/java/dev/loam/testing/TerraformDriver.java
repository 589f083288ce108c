package dev.loam.testing;

import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.util.Map;

/** Runs real terraform or tofu on a configuration with one resource. */
final class TerraformDriver implements Driver {
  private final ScenarioFixture fixture;
  private final String type;
  private final WorkingDirectory directory;

  TerraformDriver(ScenarioFixture fixture, String type, String program) {
    this.fixture = fixture;
    this.type = type;
    directory = new WorkingDirectory(fixture, program);
  }

  @Override
  public Value apply(Value arguments) {
    configure(arguments);
    directory.apply();
    return directory.onlyState(fixture.schema(type));
  }

  @Override
  public Plan plan(Value arguments) {
    configure(arguments);
    return directory.plan(type + ".test");
  }

  @Override
  public Value load(String id, Value arguments) {
    configure(arguments);
    directory.run("import", "-no-color", type + ".test", id).orFail();
    return directory.onlyState(fixture.schema(type));
  }

  @Override
  public void destroy() {
    directory.configure(new JsonObject());
    directory.apply();
  }

  private void configure(Value arguments) {
    Value body = WorkingDirectory.body(fixture.schema(type), arguments);
    directory.configure(new JsonObject().put("resource", Map.of(type, Map.of("test", body))));
  }
}
