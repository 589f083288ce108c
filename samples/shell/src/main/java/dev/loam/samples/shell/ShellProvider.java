package dev.loam.samples.shell;

import dev.loam.api.Connected;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.ResourceOptions;
import java.time.Duration;

/** Runs its users' scripts on the machine that it runs on. */
public final class ShellProvider implements Provider {
  @Override
  public String name() {
    return "shell";
  }

  @Override
  public void define(Registry registry) {
    Connected<Shell> shell = registry.connect(Shell.Settings.class, Shell::new);
    ResourceOptions<Script.Spec, Script.Status, Shell> script =
        shell
            .resource("script", Script.class, Script::new)
            .visibleWithin(Duration.ZERO)
            .skipReadAfterWrite()
            .plan(Script::plan);
    for (Operation operation : Operation.values()) {
      script.timeout(operation, Duration.ofHours(1));
    }
    shell.dataSource("script", Lookup.class, Lookup::new).timeout(Duration.ofHours(1));
  }
}
