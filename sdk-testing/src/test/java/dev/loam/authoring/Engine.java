package dev.loam.authoring;

import dev.loam.api.Provider;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Value;
import java.util.Map;

/**
 * Drives {@code fake_it} through the engine as a host does, and keeps its state and its warnings.
 */
final class Engine {
  final Lifecycle lifecycle;
  Call call = new Call();
  Instance state;

  Engine(Provider provider) {
    lifecycle = new ProviderDefinition(provider, "1.2.3").start(Map.of());
    lifecycle.configure(Value.object(Map.of()), call);
    state = lifecycle.schema().resource("fake_it").absent();
  }

  Value config(String json) {
    return Configs.conform(
        lifecycle.schema().resource("fake_it").schema(), Value.object(Fake.json(json)));
  }

  PlannedChange plan(String json) {
    call = new Call();
    lifecycle.validate(Category.RESOURCE, new Request("fake_it", config(json)), call);
    if (state.exists()) {
      state = lifecycle.read(state, call).orElseThrow();
    }
    return lifecycle.plan(state, config(json), call);
  }

  Applied apply(String json) {
    Instance planned = plan(json).planned();
    Applied applied =
        lifecycle.apply(
            new ApplyRequest(state, planned, config(json), "key", (made, complete) -> {}), call);
    state = applied.instance();
    return applied;
  }

  boolean plansNothing(String json) {
    return plan(json).planned().state().equals(state.state());
  }
}
