package dev.loam.testing;

import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A root module in a {@link Scenario}, written in HCL and run by terraform or tofu. The kit adds
 * {@code required_providers}, and a {@code provider} block if the scenario has settings. Nothing is
 * installed, so it can use no other provider or module.
 */
public final class TestModule {
  private static final String NAME = "the module";

  private final ScenarioFixture fixture;
  private final WorkingDirectory directory;

  /** The last text that could be planned, which has the provider blocks that a destroy needs. */
  private @Nullable String planned;

  TestModule(ScenarioFixture fixture, String program) {
    this.fixture = fixture;
    directory = new WorkingDirectory(fixture, program);
  }

  /** Applies HCL in place of the last, checks that a second plan is empty, and returns outputs. */
  public Value apply(String hcl) {
    return fixture.step(
        "apply " + NAME,
        () -> {
          applyAlone(hcl);
          for (String address : directory.plan().keySet()) {
            // Terraform's own terraform_data is not the provider's to answer for.
            ResourceType type = fixture.provider().schema().resources().get(typeAt(address));
            if (type != null) {
              new Contract(type).secondPlanIsEmpty(address, () -> directory.plan(address));
            }
          }
          return directory.outputs();
        });
  }

  private void applyAlone(String hcl) {
    planAlone(hcl);
    planned = hcl;
    directory.applyPlan();
  }

  /** Returns what applying HCL would do, by the address of each resource that it would change. */
  public Map<String, Planned> plan(String hcl) {
    return fixture.step("plan " + NAME, () -> Map.copyOf(planAlone(hcl)));
  }

  private Map<String, Planned> planAlone(String hcl) {
    configure(hcl);
    return directory.plan();
  }

  /**
   * Checks that applying HCL fails with a message that has {@code text} in it, and returns that.
   */
  public String expectError(String hcl, String text) {
    return fixture.expectError(NAME, text, () -> applyAlone(hcl));
  }

  /** Returns the state of the resource at an address, such as {@code kafka_topic.orders[0]}. */
  public <S, R> State<S, R> state(String address, Class<? extends Resource<S, R>> resourceClass) {
    Map<String, Value> states = directory.states();
    Value stored = states.get(address);
    if (stored == null) {
      throw new AssertionError(
          "The state has no " + address + "." + Suggestion.among(states.keySet(), address));
    }
    String type = typeAt(address);
    fixture.models().requireClass(type, resourceClass);
    return fixture
        .models()
        .state(Category.RESOURCE, type, StateJson.decode(stored, fixture.schema(type).type()));
  }

  /** Destroys every object that the module has. */
  public void destroy() {
    fixture.step("destroy " + NAME, this::destroyAlone);
  }

  private void destroyAlone() {
    if (planned == null) {
      return;
    }
    try {
      configure(planned);
      // A refresh would evaluate each resource, and so repeat an error that stopped the apply.
      directory.events("destroy", "-auto-approve", "-json", "-refresh=false");
    } catch (Failure refused) {
      // The text itself may stand in the way, as with prevent_destroy.
      configure("");
      try {
        directory.apply();
      } catch (Failure again) {
        refused.addSuppressed(again);
        throw refused;
      }
    }
    planned = null;
  }

  private void configure(String hcl) {
    directory.configure(new JsonObject());
    directory.write("main.tf", hcl);
  }

  private static String typeAt(String address) {
    return address.substring(0, address.indexOf('.'));
  }
}
