package dev.loam.testing;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Action;
import dev.loam.api.DataSource;
import dev.loam.api.Ephemeral;
import dev.loam.api.Listable;
import dev.loam.api.Provider;
import dev.loam.api.ProviderFunction;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One test's provider and resources. Closing it destroys what is left: newest first, but each
 * resource after those that refer to it. {@link ProviderExtension} opens and closes one for each
 * test. A step that the provider or the host refuses throws {@link AssertionError}.
 *
 * <p>A method that takes a class works with that class's own models. One that takes a name works
 * with maps by attribute name, holding strings, numbers, booleans, collections, maps and {@link
 * Value}s. Anything else in a map counts as its {@code toString()}.
 *
 * <p>Data sources, functions and ephemeral resources run under {@link TestHost#TERRAFORM} and
 * {@link TestHost#TOFU}, and actions and lists under the former. For other hosts they run in
 * process.
 */
public final class Scenario implements AutoCloseable {
  private final TestHost host;
  private final Deque<TestResource> resources = new ArrayDeque<>();
  private final Deque<TestModule> modules = new ArrayDeque<>();
  private final ScenarioFixture fixture;

  private Scenario(TestHost host, Provider provider, Object settings) {
    this.host = host;
    fixture = new ScenarioFixture(new ProviderDefinition(provider, ""), settings);
  }

  /** Starts a scenario for a provider that needs no settings. */
  public static Scenario on(TestHost host, Provider provider) {
    return on(host, provider, Map.of());
  }

  /** Starts a scenario for a provider with these settings. */
  public static Scenario on(TestHost host, Provider provider, Map<String, ?> settings) {
    return new Scenario(host, provider, settings);
  }

  /** Starts a scenario for a provider with an instance of its own model of settings. */
  public static Scenario on(TestHost host, Provider provider, Object settings) {
    return new Scenario(host, provider, settings);
  }

  /** Returns where this scenario runs. */
  public TestHost host() {
    return host;
  }

  /**
   * Returns a new resource, of the type that is declared with this class, that has no object yet.
   */
  public <S, R> TypedResource<S, R> resource(Class<? extends Resource<S, R>> type) {
    return resource(fixture.models().typeOf(Category.RESOURCE, type)).as(type);
  }

  /** Returns a new resource of a type, named in full, that has no object yet. */
  public TestResource resource(String type) {
    fixture.requireOpen();
    fixture.provider().schema().resource(type);
    TestResource resource =
        new TestResource(
            fixture,
            type,
            () ->
                switch (host) {
                  case IN_PROCESS -> new InProcessDriver(fixture, type);
                  case TERRAFORM, TOFU -> new TerraformDriver(fixture, type, program());
                  case AGENT -> new AgentDriver(fixture, type);
                  case KUBERNETES -> new KubernetesDriver(fixture, type);
                });
    resources.push(resource);
    return resource;
  }

  /** Returns a new, empty root module for HCL. The host must be Terraform or OpenTofu. */
  public TestModule module() {
    fixture.requireOpen();
    TestModule module = new TestModule(fixture, program());
    modules.push(module);
    return module;
  }

  /** Reads a data source, and returns its results. */
  public <S, R> R read(Class<? extends DataSource<S, R>> type, S spec) {
    Request request = request(Category.DATA_SOURCE, type, spec);
    return this.<S, R>decoder(Category.DATA_SOURCE, request).apply(read(request)).status();
  }

  /** Reads a data source, and returns its arguments and results. */
  public Value read(String type, Map<String, ?> arguments) {
    return read(request(type, arguments));
  }

  private Value read(Request request) {
    return fixture.step("read " + request.type(), () -> calls(Category.DATA_SOURCE).read(request));
  }

  /** Calls a function, and returns its result. */
  public <A, R> R call(Class<? extends ProviderFunction<A, R>> function, A arguments) {
    String name = fixture.models().functionOf(function);
    return fixture.models().result(name, call(name, fixture.models().parameters(name, arguments)));
  }

  /** Calls a function with arguments by parameter name, and returns its result. */
  public Value call(String function, Map<String, ?> arguments) {
    return call(function, Arguments.of(arguments));
  }

  private Value call(String function, Value arguments) {
    return fixture.step(
        "call " + function,
        () -> {
          Schema.Builder parameters = Schema.builder();
          fixture.provider().schema().function(function).parameters().stream()
              .forEach(parameter -> parameters.add(parameter.toBuilder()));
          Value all = Configs.conform(parameters.build(), fixture.references.resolve(arguments));
          return calls(Category.PROVIDER).call(new Request(function, all));
        });
  }

  /**
   * Opens an ephemeral resource, gives its results to {@code whileOpen}, and closes it. In process,
   * a renewable one is also renewed once.
   */
  public <S, R> void open(Class<? extends Ephemeral<S, R>> type, S spec, Consumer<R> whileOpen) {
    Request request = request(Category.EPHEMERAL, type, spec);
    Function<Value, State<S, R>> decoder = decoder(Category.EPHEMERAL, request);
    open(request, opened -> whileOpen.accept(decoder.apply(opened).status()));
  }

  /** Like {@link #open(Class, Object, Consumer)}, and gives the arguments with the results. */
  public void open(String type, Map<String, ?> arguments, Consumer<Value> whileOpen) {
    open(request(type, arguments), whileOpen);
  }

  private void open(Request request, Consumer<Value> whileOpen) {
    fixture.step(
        "open " + request.type(),
        () -> {
          Calls calls = calls(Category.EPHEMERAL);
          fixture.recorder.whileOpen(() -> calls.open(request), whileOpen);
        });
  }

  /** Runs an action, and returns its progress messages. */
  public <S> List<String> invoke(Class<? extends Action<S>> type, S spec) {
    return invoke(request(Category.ACTION, type, spec));
  }

  /** Runs an action, and returns its progress messages. */
  public List<String> invoke(String type, Map<String, ?> arguments) {
    return invoke(request(type, arguments));
  }

  private List<String> invoke(Request request) {
    return fixture.step("invoke " + request.type(), () -> calls(Category.ACTION).invoke(request));
  }

  /** Returns the objects that {@code terraform query} finds. */
  public <Q, S, R> List<State<S, R>> list(Class<? extends Listable<Q, S, R>> type, Q query) {
    Request request = request(Category.LIST, type, query);
    return list(request).stream().map(this.<S, R>decoder(Category.LIST, request)).toList();
  }

  /** Returns the objects that {@code terraform query} finds. */
  public List<Value> list(String type, Map<String, ?> query) {
    return list(request(type, query));
  }

  private List<Value> list(Request request) {
    return fixture.step("list " + request.type(), () -> calls(Category.LIST).list(request));
  }

  /**
   * Returns the warnings that the provider gave during the last step, such as an apply with its
   * plans. Each has its summary, its attribute and its detail, in the same form on every host.
   */
  public List<String> warnings() {
    return fixture.recorder.warnings();
  }

  /** Checks that one of the {@link #warnings} has {@code text} in it, and returns that one. */
  public String expectWarning(String text) {
    List<String> warnings = warnings();
    return warnings.stream()
        .filter(warning -> warning.contains(text))
        .findFirst()
        .orElseThrow(
            () ->
                new AssertionError(
                    "The last step should warn \"%s\", but gave %s"
                        .formatted(
                            text,
                            warnings.isEmpty()
                                ? "no warning"
                                : "only:\n" + String.join("\n", warnings))));
  }

  /**
   * Goes on with another release of the provider, which gets the state that this one has stored.
   */
  public void upgradeTo(Provider next) {
    fixture.replaceProvider(new ProviderDefinition(next, ""));
  }

  @Override
  public void close() {
    List<Runnable> steps = new ArrayList<>();
    modules.forEach(module -> steps.add(module::destroy));
    for (TestResource resource : resources) {
      fixture
          .references
          .withDependants(resource)
          .descendingIterator()
          .forEachRemaining(next -> steps.add(next::cleanUp));
    }
    modules.clear();
    resources.clear();
    // A test that timed out was interrupted, which would stop each destroy at once.
    boolean interrupted = Thread.interrupted();
    try (fixture) {
      runAll(steps);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** What cannot be destroyed must not strand the rest, whose state is about to be removed. */
  private static void runAll(List<Runnable> steps) {
    List<Throwable> failures = new ArrayList<>();
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (AssertionError | RuntimeException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      AssertionError all =
          new AssertionError(failures.stream().map(Throwable::toString).collect(joining("\n")));
      failures.forEach(all::addSuppressed);
      throw all;
    }
  }

  private Request request(String type, Map<String, ?> arguments) {
    return new Request(type, fixture.references.resolve(Arguments.of(arguments)));
  }

  private Request request(Category category, Class<?> type, Object spec) {
    String name = fixture.models().typeOf(category, type);
    return new Request(
        name, fixture.references.resolve(fixture.models().arguments(category, name, spec)));
  }

  private <S, R> Function<Value, State<S, R>> decoder(Category category, Request request) {
    return state -> fixture.models().state(category, request.type(), state);
  }

  private Calls calls(Category category) {
    boolean inTofu = category != Category.ACTION && category != Category.LIST;
    return host == TestHost.TERRAFORM || (host == TestHost.TOFU && inTofu)
        ? new TerraformCalls(fixture, program())
        : new InProcessCalls(fixture);
  }

  private String program() {
    return switch (host) {
      case TERRAFORM -> "terraform";
      case TOFU -> "tofu";
      default ->
          throw new IllegalStateException(
              "HCL needs the host TERRAFORM or TOFU, and this scenario is on " + host);
    };
  }
}
