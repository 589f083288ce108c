package dev.loam.k8s.command;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import java.util.List;
import picocli.CommandLine.Command;

/** Adds the {@code k8s} commands to the launcher. */
public final class KubernetesHost implements Host {
  @Override
  public String name() {
    return "k8s";
  }

  @Override
  public Object command(Invocation invocation) {
    return new Group();
  }

  @Override
  public List<?> subcommands(Invocation invocation) {
    return List.of(
        new CrdsCommand(invocation),
        new ManifestsCommand(invocation),
        new RunCommand(invocation),
        new ArgoCdCommand(invocation),
        new ImportCommand(invocation),
        new StateCommands.ListStates(invocation),
        new StateCommands.Release(invocation));
  }

  @Command(description = "Manage resources as Kubernetes objects.")
  private static final class Group {}
}
