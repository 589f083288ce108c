package dev.loam.testing;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Provider;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * One test's provider and resources. Closing it destroys what is left, newest first.
 *
 * <p>Arguments and settings are maps by attribute name, holding strings, numbers, booleans,
 * collections, maps and {@link Value}s. Anything else counts as its {@code toString()}.
 */
public final class Scenario implements AutoCloseable {
  private final TestHost host;
  private final Deque<TestResource> resources = new ArrayDeque<>();
  private final ScenarioFixture fixture;

  private Scenario(TestHost host, Provider provider, Map<String, ?> settings) {
    this.host = host;
    fixture = new ScenarioFixture(new ProviderDefinition(provider, ""), Arguments.of(settings));
  }

  /** Starts a scenario for a provider that needs no settings. */
  public static Scenario on(TestHost host, Provider provider) {
    return on(host, provider, Map.of());
  }

  /** Starts a scenario for a provider with these settings. */
  public static Scenario on(TestHost host, Provider provider, Map<String, ?> settings) {
    return new Scenario(host, provider, settings);
  }

  /** Returns a new resource of a type, named in full, that has no object yet. */
  public TestResource resource(String type) {
    fixture.provider().schema().resource(type);
    TestResource resource =
        new TestResource(
            fixture,
            type,
            () ->
                switch (host) {
                  case IN_PROCESS -> new InProcessDriver(fixture, type);
                  case TERRAFORM -> new TerraformDriver(fixture, type, "terraform");
                  case TOFU -> new TerraformDriver(fixture, type, "tofu");
                  case AGENT -> new AgentDriver(fixture, type);
                  case KUBERNETES -> new KubernetesDriver(fixture, type);
                });
    resources.push(resource);
    return resource;
  }

  /** Reads a data source in-process, whatever the host, and returns its arguments and results. */
  public Value read(String type, Map<String, ?> arguments) {
    try (Lifecycle lifecycle = fixture.start()) {
      Request request =
          new Request(
              type,
              Configs.conform(
                  lifecycle.schema().of(Category.DATA_SOURCE, type), Arguments.of(arguments)));
      lifecycle.validate(Category.DATA_SOURCE, request, new Call());
      return lifecycle.readData(request, new Call().retrying());
    } catch (Failure e) {
      throw new AssertionError("Cannot read " + type + ": " + e.getMessage(), e);
    }
  }

  /**
   * Goes on with another release of the provider, which gets the state that this one has stored.
   */
  public void upgradeTo(Provider next) {
    fixture.replaceProvider(new ProviderDefinition(next, ""));
  }

  @Override
  public void close() {
    try (fixture) {
      // A resource that cannot be destroyed must not strand the rest, whose state is about to be
      // removed.
      List<Throwable> failures = new ArrayList<>();
      for (TestResource resource : resources) {
        try {
          resource.destroy();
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
  }
}
