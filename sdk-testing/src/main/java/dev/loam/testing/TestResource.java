package dev.loam.testing;

import static java.util.Objects.requireNonNull;

import dev.loam.api.None;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One resource in a {@link Scenario}. Each method throws {@link AssertionError} if the host does
 * not do as it says.
 */
public final class TestResource {
  private final ScenarioFixture fixture;
  private final String type;
  private final Supplier<Driver> newDriver;
  private final Driver driver;
  private @Nullable Value config;
  private @Nullable Value state;
  private boolean touched;

  TestResource(ScenarioFixture fixture, String type, Supplier<Driver> newDriver) {
    this.fixture = fixture;
    this.type = type;
    this.newDriver = newDriver;
    driver = newDriver.get();
  }

  /** Applies arguments, checks that a second plan is empty, and returns the state. */
  public Value apply(Map<String, ?> arguments) {
    config = Arguments.of(arguments);
    return apply();
  }

  /** Applies the last arguments again, as to repair drift. */
  public Value apply() {
    touched = true;
    Value applied = succeed("apply", () -> driver.apply(lastConfig()));
    state = applied;
    expectPlan(Planned.NOTHING);
    return applied;
  }

  /** Checks what a plan for the last arguments would do: nothing, unless the object has drifted. */
  public void expectPlan(Planned expected) {
    expectPlan(lastConfig(), expected);
  }

  /** Checks what a plan for other arguments would do, without applying them. */
  public void expectPlan(Map<String, ?> arguments, Planned expected) {
    expectPlan(Arguments.of(arguments), expected);
  }

  private void expectPlan(Value arguments, Planned expected) {
    Driver.Plan plan = succeed("plan", () -> driver.plan(arguments));
    if (plan.planned() != expected) {
      throw new AssertionError(
          "The plan for "
              + type
              + " should do "
              + expected
              + ", but would do "
              + plan.planned()
              + ":\n"
              + plan.text());
    }
  }

  /**
   * Checks that applying arguments fails with a message that has {@code text} in it, and returns
   * the message.
   */
  public String expectError(Map<String, ?> arguments, String text) {
    touched = true;
    try {
      driver.apply(Arguments.of(arguments));
    } catch (Failure e) {
      if (!e.getMessage().contains(text)) {
        throw new AssertionError(
            "The error should say \"" + text + "\", but was:\n" + e.getMessage(), e);
      }
      return e.getMessage();
    }
    throw new AssertionError("Applying " + type + " should fail with \"" + text + "\", but worked");
  }

  /**
   * Imports the object into an empty state, and checks that it equals the applied state apart from
   * the named attributes.
   */
  public void expectImport(String id, String... unreadable) {
    Value applied = requireNonNull(state, "apply first");
    Value imported = succeed("import", () -> newDriver.get().load(id, lastConfig()));
    Schema schema = fixture.schema(type);
    List<String> different =
        schema.attributes().stream()
            .filter(
                attribute ->
                    !List.of(unreadable).contains(attribute.name())
                        && !attribute.name().equals("timeouts")
                        && WriteOnlyValues.triggeredBy(schema, attribute).isEmpty())
            .filter(
                attribute ->
                    !SemanticEquality.same(
                        attribute, applied.get(attribute.name()), imported.get(attribute.name())))
            .map(
                attribute ->
                    attribute.name()
                        + (Sensitivity.holdsSecret(attribute)
                            ? " differs"
                            : " is "
                                + imported.get(attribute.name())
                                + ", not "
                                + applied.get(attribute.name())))
            .toList();
    if (!different.isEmpty()) {
      throw new AssertionError("After importing " + id + ": " + String.join("; ", different));
    }
  }

  /**
   * Returns what the provider makes of state that an older release stored as this JSON. It runs
   * in-process, whatever the host.
   */
  public Value upgrade(long schemaVersion, String json) {
    return succeed(
        "upgrade",
        () -> {
          try (Lifecycle lifecycle = fixture.start()) {
            return lifecycle.upgrade(new StoredState(type, schemaVersion, json), new Call());
          }
        });
  }

  /** Destroys the object, if there is one. */
  public void destroy() {
    if (touched) {
      touched = false;
      succeed(
          "destroy",
          () -> {
            driver.destroy();
            return None.NONE;
          });
    }
  }

  private Value lastConfig() {
    return requireNonNull(config, "apply first");
  }

  private <T> T succeed(String verb, Supplier<T> step) {
    try {
      return step.get();
    } catch (Failure e) {
      throw new AssertionError("Cannot " + verb + " " + type + ":\n" + e.getMessage(), e);
    }
  }
}
