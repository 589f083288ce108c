package dev.loam.benchmarks;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.fixtures.AdHoc;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The engine's plan for one changed object in a large set of objects with defaults. */
final class Sets implements Updatable<Sets.Spec, None> {
  record Rule(String name, @Default("80") int port, @Default("true") boolean enabled) {}

  record Spec(Set<Rule> rules) {}

  static void run() {
    Provider provider =
        new AdHoc("bench", registry -> registry.resource("rules", Sets.class, Sets::new));
    try (Lifecycle lifecycle = new ProviderDefinition(provider, "").start(Map.of())) {
      new Race()
          .add("1000 objects", plan(lifecycle, 1000))
          .add("10000 objects", plan(lifecycle, 10_000))
          .run("Planning a set in the engine", 60, 61);
    }
  }

  private static Supplier<Race.Lap> plan(Lifecycle lifecycle, int size) {
    ResourceType type = lifecycle.schema().resource("bench_rules");
    IntFunction<Value> config =
        changed ->
            Configs.conform(
                type.schema(),
                Value.fromJava(
                    Map.of(
                        "rules",
                        IntStream.range(0, size)
                            .mapToObj(
                                i -> Map.of("name", "rule " + i, "port", i == changed ? 443 : 80))
                            .toList())));
    Instance prior = lifecycle.plan(type.absent(), config.apply(-1), new Call()).planned();
    Value wanted = config.apply(size / 2);
    return () ->
        Race.Lap.of(
            () -> {
              if (lifecycle
                  .plan(prior, wanted, new Call())
                  .planned()
                  .state()
                  .equals(prior.state())) {
                throw new IllegalStateException("the plan missed the change");
              }
            });
  }

  @Override
  public None create(Spec spec, Context context) {
    throw new UnsupportedOperationException("it is only planned");
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
    throw new UnsupportedOperationException("it is only planned");
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) {
    throw new UnsupportedOperationException("it is only planned");
  }

  @Override
  public void delete(State<Spec, None> last, Context context) {
    throw new UnsupportedOperationException("it is only planned");
  }
}
