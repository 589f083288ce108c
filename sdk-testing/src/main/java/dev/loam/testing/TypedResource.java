package dev.loam.testing;

import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.engine.lifecycle.Category;
import dev.loam.schema.Value;
import java.util.List;

/**
 * One resource in a {@link Scenario}, in its own models. Each method throws {@link AssertionError}
 * if the host does not do as it says.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public final class TypedResource<S, R> {
  private final ScenarioFixture fixture;
  private final TestResource resource;
  private final Class<? extends Resource<S, R>> resourceClass;

  TypedResource(
      ScenarioFixture fixture,
      TestResource resource,
      Class<? extends Resource<S, R>> resourceClass) {
    this.fixture = fixture;
    this.resource = resource;
    this.resourceClass = resourceClass;
  }

  /** Applies arguments, checks that a second plan is empty, and returns the state. */
  public State<S, R> apply(S spec) {
    return decode(resource.apply(encode(spec)));
  }

  /** Applies the last arguments again, as to repair drift. */
  public State<S, R> apply() {
    return decode(resource.apply());
  }

  /** Returns the state after the last apply, which may have been caused by a reference. */
  public State<S, R> state() {
    return decode(resource.state());
  }

  /**
   * Returns text that stands for one of this resource's attributes in another's arguments.
   *
   * @see TestResource#ref
   */
  public String ref(String attribute) {
    return resource.ref(attribute);
  }

  /** Checks what a plan for the last arguments would do: nothing, unless the object has drifted. */
  public void expectPlan(Planned expected) {
    resource.expectPlan(expected);
  }

  /** Checks what a plan for other arguments would do, without applying them. */
  public void expectPlan(S spec, Planned expected) {
    resource.expectPlan(encode(spec), expected);
  }

  /** Checks that applying fails with a message that has {@code text} in it, and returns that. */
  public String expectError(S spec, String text) {
    return resource.expectError(encode(spec), text);
  }

  /** Checks that an import gives the applied state, apart from the named attributes. */
  public void expectImport(String id, String... unreadable) {
    resource.expectImport(id, unreadable);
  }

  /**
   * Takes an object through its life, and checks that a second plan is empty, that an import
   * matches if the type has one, that the deleted object reads as gone, and that deleting it again
   * works.
   *
   * @param unreadable the attributes that an import cannot recover
   */
  public void checkContract(S spec, String... unreadable) {
    resource.checkContract(List.of(encode(spec)), unreadable);
  }

  /** Like {@link #checkContract(Object, String...)}, with a change before the delete. */
  public void checkContract(S spec, S changed, String... unreadable) {
    resource.checkContract(List.of(encode(spec), encode(changed)), unreadable);
  }

  /** Returns what the provider makes of state that an older release stored as this JSON. */
  public State<S, R> upgrade(long schemaVersion, String json) {
    return decode(resource.upgrade(schemaVersion, json));
  }

  /** Destroys the object, if there is one, after those that refer to it. */
  public void destroy() {
    resource.destroy();
  }

  /** Returns this same resource, for arguments that the model cannot hold, such as timeouts. */
  public TestResource untyped() {
    return resource;
  }

  private Value encode(S spec) {
    return models().arguments(Category.RESOURCE, resource.type, spec);
  }

  private State<S, R> decode(Value state) {
    return models().state(Category.RESOURCE, resource.type, state);
  }

  /** The scenario may have gone on to a release that has another class for this type. */
  private AuthorModels models() {
    fixture.models().requireClass(resource.type, resourceClass);
    return fixture.models();
  }
}
