package dev.loam.export;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import java.util.List;
import picocli.CommandLine.Command;

/** Adds the {@code policy} commands to the launcher. */
public final class PolicyHost implements Host {
  @Override
  public String name() {
    return "policy";
  }

  @Override
  public Object command(Invocation invocation) {
    return new Group();
  }

  @Override
  public List<?> subcommands(Invocation invocation) {
    return List.of(new PolicyCheckCommand(invocation));
  }

  @Command(description = "Judge changes by a policy file before they are made.")
  private static final class Group {}
}
