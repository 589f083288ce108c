package dev.loam.testing;

import dev.loam.api.Resource;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One resource in a {@link Scenario}, with arguments as maps and state as a {@link Value}. Each
 * method throws {@link AssertionError} if the host does not do as it says.
 *
 * @see TypedResource
 */
public final class TestResource {
  final String type;
  private final ScenarioFixture fixture;
  private final Supplier<Driver> newDriver;
  private final Driver driver;
  private @Nullable Value config;

  /** The arguments of the last apply, with their references filled in. */
  private @Nullable Value applied;

  private @Nullable Instance object;
  private boolean touched;
  private boolean destroyFailed;

  /** Whether it was destroyed to let what it refers to be replaced, and must be made again. */
  private boolean displaced;

  TestResource(ScenarioFixture fixture, String type, Supplier<Driver> newDriver) {
    this.fixture = fixture;
    this.type = type;
    this.newDriver = newDriver;
    driver = newDriver.get();
  }

  /**
   * Returns this same resource, seen through the models of its class. Use it for a class that is
   * declared under several names, or after {@link Scenario#upgradeTo}.
   */
  public <S, R> TypedResource<S, R> as(Class<? extends Resource<S, R>> resourceClass) {
    fixture.models().requireClass(type, resourceClass);
    return new TypedResource<>(fixture, this, resourceClass);
  }

  /** Applies arguments, checks that a second plan is empty, and returns the state. */
  public Value apply(Map<String, ?> arguments) {
    return apply(Arguments.of(arguments));
  }

  /** Applies the last arguments again, as to repair drift. */
  public Value apply() {
    return apply(lastConfig());
  }

  Value apply(Value arguments) {
    return fixture.step(
        "apply " + type,
        () -> {
          fixture.references.add(this, arguments);
          config = arguments;
          Deque<TestResource> dependants = fixture.references.withDependants(this);
          dependants.removeFirst();
          if (!dependants.isEmpty() && plan(arguments).planned() == Planned.REPLACE) {
            replacedWith(dependants).forEach(TestResource::displace);
          }
          applyAlone();
          dependants.forEach(TestResource::follow);
          return state();
        });
  }

  private void applyAlone() {
    Value arguments = fixture.references.resolve(lastConfig());
    touched = true;
    object = fixture.recorder.instance(description(), driver.apply(arguments));
    applied = arguments;
    displaced = false;
    destroyFailed = false;
    fixture.references.set(this, lastConfig());
    new Contract(description())
        .secondPlanIsEmpty(
            type, () -> fixture.step("plan " + type, () -> planAfterApply(arguments)));
  }

  /** The agent and the controller wait for a new object that Terraform would plan to create. */
  private Driver.Plan planAfterApply(Value arguments) {
    try {
      return driver.plan(arguments);
    } catch (Failure e) {
      if (!e.getMessage().contains("It is not visible yet")) {
        throw e;
      }
      return new Driver.Plan(Planned.CREATE, e.getMessage());
    }
  }

  /** Returns the dependants that this one's replacement replaces, in the order to destroy them. */
  private Deque<TestResource> replacedWith(Deque<TestResource> dependants) {
    Deque<TestResource> replaced = new ArrayDeque<>();
    Map<TestResource, Value> planned = new HashMap<>();
    try (Lifecycle lifecycle = fixture.start()) {
      foresee(lifecycle, description().absent(), planned);
      for (TestResource dependant : dependants) {
        if (dependant.object != null
            && !dependant
                .foresee(lifecycle, dependant.instance(), planned)
                .replacedBy()
                .isEmpty()) {
          replaced.push(dependant);
        }
        if (dependant.displaced || replaced.contains(dependant)) {
          dependant.foresee(lifecycle, dependant.description().absent(), planned);
        }
      }
    }
    return replaced;
  }

  /** Plans this resource from the states that are planned for others, and adds its own. */
  private PlannedChange foresee(
      Lifecycle lifecycle, Instance prior, Map<TestResource, Value> planned) {
    Value arguments =
        fixture.references.resolve(
            lastConfig(), other -> planned.containsKey(other) ? planned.get(other) : other.state());
    PlannedChange change =
        lifecycle.plan(
            prior, Configs.conform(description().schema(), arguments), new Call().aside());
    planned.put(this, change.planned().state());
    return change;
  }

  private void displace() {
    destroyAlone();
    displaced = true;
  }

  private void follow() {
    if (displaced
        || (object != null && !fixture.references.resolve(lastConfig()).equals(applied))) {
      fixture.step("apply " + type, this::applyAlone);
    }
  }

  /**
   * Updates the object behind the host's back, as someone else might, so that the next plan shows
   * drift. It calls the provider in process, whatever the host.
   */
  public void changeFromOutside(Map<String, ?> arguments) {
    fromOutside(
        Configs.conform(
            description().schema(), fixture.references.resolve(Arguments.of(arguments))));
  }

  /** Like {@link #changeFromOutside}, but deletes the object. */
  public void deleteFromOutside() {
    fromOutside(description().absent().state());
  }

  private void fromOutside(Value wanted) {
    fixture.step(
        "change " + type + " from outside",
        () -> {
          try (Lifecycle lifecycle = fixture.start()) {
            Instance prior =
                lifecycle
                    .read(instance(), new Call().retrying())
                    .orElseThrow(() -> new AssertionError("The " + type + " is gone"));
            PlannedChange change = lifecycle.plan(prior, wanted, new Call().aside());
            if (!change.replacedBy().isEmpty()) {
              throw new AssertionError(
                  "That change would replace the " + type + ", for " + change.replacedBy());
            }
            lifecycle
                .apply(
                    new ApplyRequest(
                        prior,
                        change.planned(),
                        wanted,
                        UUID.randomUUID().toString(),
                        (made, complete) -> {}),
                    new Call().retrying())
                .error(false, warning -> {})
                .ifPresent(
                    failure -> {
                      throw failure;
                    });
          }
        });
  }

  /** Returns the state after the last apply, which may have been caused by a reference. */
  public Value state() {
    return instance().state();
  }

  /**
   * Returns text that stands for one of this resource's attributes in another's arguments, alone or
   * within a longer text. The other is applied again when the value changes. It is destroyed before
   * this one is, and before a replacement of this one that would replace it too.
   *
   * @param attribute the name that users write, such as "replication_factor"
   */
  public String ref(String attribute) {
    requireAttribute(attribute);
    return fixture.references.placeholder(this, attribute);
  }

  /** Checks what a plan for the last arguments would do: nothing, unless the object has drifted. */
  public void expectPlan(Planned expected) {
    expectPlan(lastConfig(), expected);
  }

  /** Checks what a plan for other arguments would do, without applying them. */
  public void expectPlan(Map<String, ?> arguments, Planned expected) {
    expectPlan(Arguments.of(arguments), expected);
  }

  void expectPlan(Value arguments, Planned expected) {
    fixture.step("plan " + type, () -> plan(arguments).expect(type, expected, ""));
  }

  private Driver.Plan plan(Value arguments) {
    return driver.plan(fixture.references.resolve(arguments));
  }

  /**
   * Checks that applying arguments fails with a message that has {@code text} in it, and returns
   * the message.
   */
  public String expectError(Map<String, ?> arguments, String text) {
    return expectError(Arguments.of(arguments), text);
  }

  String expectError(Value arguments, String text) {
    fixture.references.add(this, arguments);
    Value resolved = fixture.references.resolve(arguments);
    touched = true;
    return fixture.expectError(type, text, () -> driver.apply(resolved));
  }

  /**
   * Imports the object into an empty state, and checks that it equals the applied state apart from
   * the named attributes.
   */
  public void expectImport(String id, String... unreadable) {
    Value expected = state();
    Value arguments = fixture.references.resolve(lastConfig());
    String resolved = fixture.references.resolve(Value.of(id)).asString();
    Value imported =
        fixture.step(
            "import " + type, () -> withManagedKeys(newDriver.get().load(resolved, arguments)));
    new Contract(description()).importMatches(resolved, expected, imported, List.of(unreadable));
  }

  /** An import manages no key of a partly managed map, so a read must give the applied ones. */
  private Value withManagedKeys(Value imported) {
    Value claimed = ManagedKeys.claim(description().schema(), imported, state());
    if (claimed.equals(imported)) {
      return imported;
    }
    try (Lifecycle lifecycle = fixture.start()) {
      Instance found = fixture.recorder.instance(description(), imported).withState(claimed);
      return lifecycle.read(found, new Call().retrying()).map(Instance::state).orElse(imported);
    }
  }

  /**
   * Takes an object through its life, and checks that a second plan is empty, that an import
   * matches if the type has one, that the deleted object reads as gone, and that deleting it again
   * works.
   *
   * @param unreadable the attributes that an import cannot recover
   */
  public void checkContract(Map<String, ?> arguments, String... unreadable) {
    checkContract(List.of(Arguments.of(arguments)), unreadable);
  }

  /** Like {@link #checkContract(Map, String...)}, with a change before the delete. */
  public void checkContract(
      Map<String, ?> arguments, Map<String, ?> changed, String... unreadable) {
    checkContract(List.of(Arguments.of(arguments), Arguments.of(changed)), unreadable);
  }

  void checkContract(List<Value> configs, String... unreadable) {
    List.of(unreadable).forEach(this::requireAttribute);
    Contract contract = new Contract(description());
    fixture.step(
        "check " + type,
        () -> {
          for (Value arguments : configs) {
            apply(arguments);
            if (description().can(ResourceType.Ability.IMPORT)) {
              expectImport(contract.importId(state()), unreadable);
            }
          }
          Instance deleted = instance();
          destroy();
          try (Lifecycle lifecycle = fixture.start()) {
            contract.readsAsGone(lifecycle, deleted, found -> false);
            contract.deletesTwice(
                () -> new InProcessDriver(fixture, type).delete(lifecycle, deleted));
          }
        });
  }

  /**
   * Returns what the provider makes of state that an older release stored as this JSON. It runs
   * in-process, whatever the host.
   */
  public Value upgrade(long schemaVersion, String json) {
    return fixture.step(
        "upgrade " + type,
        () -> {
          try (Lifecycle lifecycle = fixture.start()) {
            return lifecycle.upgrade(new StoredState(type, schemaVersion, json), new Call());
          }
        });
  }

  /** Destroys the object, if there is one, after those that refer to it. */
  public void destroy() {
    fixture.step(
        "destroy " + type,
        () ->
            fixture
                .references
                .withDependants(this)
                .descendingIterator()
                .forEachRemaining(TestResource::destroyAlone));
  }

  /** Leaves the object as it is at the end of the test, as one that cannot be deleted needs. */
  public void abandon() {
    touched = false;
  }

  private void destroyAlone() {
    displaced = false;
    if (touched) {
      destroyFailed = true;
      fixture.step("destroy " + type, driver::destroy);
      destroyFailed = false;
      touched = false;
      object = null;
    }
  }

  /** Makes a last try to destroy the object. A failure that the test has seen is not repeated. */
  void cleanUp() {
    boolean seen = destroyFailed;
    try {
      destroyAlone();
    } catch (AssertionError e) {
      if (!seen) {
        throw e;
      }
    } finally {
      touched = false;
    }
  }

  private void requireAttribute(String name) {
    Set<String> names = description().schema().type().attributes().keySet();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          type + " has no attribute " + name + "." + Suggestion.among(names, name));
    }
  }

  private ResourceType description() {
    return fixture.provider().schema().resource(type);
  }

  private Instance instance() {
    if (object == null) {
      throw new IllegalStateException("This " + type + " has no object. Apply it first");
    }
    return object;
  }

  private Value lastConfig() {
    if (config == null) {
      throw new IllegalStateException("This " + type + " has no arguments. Apply some first");
    }
    return config;
  }
}
