package dev.loam.testing;

import dev.loam.api.Provider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A JUnit extension that gives each test a {@link Scenario} as a parameter, and closes it however
 * the test ends. The scenario runs in process, unless the test is marked {@link OnHosts}.
 *
 * <pre>{@code
 * @RegisterExtension
 * final ProviderExtension kafka =
 *     ProviderExtension.of(KafkaProvider::new).withSettings(() -> new Settings(servers));
 * }</pre>
 *
 * <p>A {@code @BeforeEach} method that takes a scenario gets the test's. It is closed before any
 * {@code @AfterEach} method runs, so those may stop what the provider talks to.
 */
public final class ProviderExtension
    implements ParameterResolver, AfterTestExecutionCallback, AfterEachCallback {
  private final Supplier<? extends Provider> provider;
  private final Callable<?> settings;

  private ProviderExtension(Supplier<? extends Provider> provider, Callable<?> settings) {
    this.provider = provider;
    this.settings = settings;
  }

  /** Returns an extension that asks {@code provider} for each test's provider. */
  public static ProviderExtension of(Supplier<? extends Provider> provider) {
    return new ProviderExtension(provider, Map::of);
  }

  /**
   * Returns an extension like this one, whose providers get settings.
   *
   * @param settings gives the provider's settings model, or a map. It is called for each test, so
   *     it may use fields that JUnit fills in, such as a {@code @TempDir}.
   */
  public ProviderExtension withSettings(Callable<?> settings) {
    return new ProviderExtension(provider, settings);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Scenario.class;
  }

  @Override
  public Scenario resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "A Scenario lasts for one test. Take it in a test or a @BeforeEach method");
    }
    if (List.of(context.getRequiredTestMethod().getParameterTypes()).contains(TestHost.class)) {
      throw new ParameterResolutionException(
          "A TestHost parameter does not choose the Scenario's host. Remove it, mark the test"
              + " @OnHosts({...}), and ask scenario.host()");
    }
    TestHost host = HostInvocations.host(context).orElse(TestHost.IN_PROCESS);
    if (store(context).get(Scenario.class) instanceof Scenario started) {
      return started;
    }
    Scenario scenario = Scenario.on(host, provider.get(), ScenarioFixture.io(settings));
    store(context).put(Scenario.class, scenario);
    return scenario;
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    close(context);
  }

  /** Closes the scenario of a test that never ran, because a {@code @BeforeEach} method failed. */
  @Override
  public void afterEach(ExtensionContext context) {
    close(context);
  }

  private void close(ExtensionContext context) {
    if (store(context).get(Scenario.class) instanceof Scenario scenario) {
      scenario.close();
    }
  }

  private ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(this));
  }
}
