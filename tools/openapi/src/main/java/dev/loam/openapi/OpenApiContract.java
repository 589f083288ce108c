package dev.loam.openapi;

import dev.loam.api.Provider;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.ResourceModel;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A test for each resource in a {@code loam-openapi.yaml}, on a real server. It creates the object
 * and its parents, imports it, lists it, updates it, repairs a change from outside, removes an
 * argument, makes it again after a delete from outside, and deletes it. A failure says which line
 * of YAML would mend it.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return new OpenApiContract(Path.of("loam-openapi.yaml"), MainProvider::new, settings).on(TestHost.IN_PROCESS);
 * }
 * }</pre>
 */
public final class OpenApiContract {
  private final Config config;
  private final Map<String, ResourceModel> resources = new LinkedHashMap<>();
  private final Supplier<? extends Provider> provider;
  private final Map<String, ?> settings;

  /**
   * Reads a project's file. The provider gets these settings, and the rest from its environment.
   */
  public OpenApiContract(
      Path file, Supplier<? extends Provider> provider, Map<String, ?> settings) {
    config = Config.read(file);
    Generator.resources(config, new OpenApiDocument(config.document()))
        .forEach(resource -> resources.put(resource.name(), resource));
    this.provider = provider;
    this.settings = settings;
  }

  /** Returns a test for each resource on each host. */
  public Stream<DynamicTest> on(TestHost... hosts) {
    return resources.values().stream()
        .flatMap(
            resource ->
                Stream.of(hosts)
                    .map(
                        host ->
                            DynamicTest.dynamicTest(
                                resource.name() + " on " + host,
                                () -> {
                                  try (Scenario scenario =
                                      Scenario.on(host, provider.get(), settings)) {
                                    new ContractRun(config, resources, scenario).check(resource);
                                  }
                                })));
  }
}
