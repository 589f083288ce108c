package dev.loam.samples.module;

import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.ResourceOptions;
import java.time.Duration;

/** Runs its users' Terraform modules on the machine that it runs on. */
public final class ModuleProvider implements Provider {
  @Override
  public String name() {
    return "module";
  }

  @Override
  public void define(Registry registry) {
    ResourceOptions<Workspace.Spec, Workspace.Status, Installation> workspace =
        registry
            .connect(Installation.Settings.class, Installation::new)
            .resource("workspace", Workspace.class, Workspace::new)
            .visibleWithin(Duration.ZERO)
            .skipReadAfterWrite()
            .resumeFailedCreate()
            .plan(Workspace::plan);
    for (Operation operation : Operation.values()) {
      workspace.timeout(operation, Duration.ofHours(1));
    }
  }
}
