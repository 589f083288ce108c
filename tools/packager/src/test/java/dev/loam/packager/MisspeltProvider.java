package dev.loam.packager;

import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Resource;

/** Has a plan rule that names an attribute which does not exist. */
public final class MisspeltProvider implements Provider {
  record Spec(int partitions) {}

  abstract static class Topics implements Resource<Spec, None> {}

  @Override
  public String name() {
    return "bus";
  }

  @Override
  public void define(Registry registry) {
    registry.resource("topic", Topics.class, () -> null).plan(plan -> plan.replaceOn("partitons"));
  }
}
