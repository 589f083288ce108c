package dev.loam.terraform;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import java.util.List;
import picocli.CommandLine.Command;

/** Adds the {@code terraform} commands to the launcher. */
public final class TerraformHost implements Host {
  @Override
  public String name() {
    return "terraform";
  }

  @Override
  public Object command(Invocation invocation) {
    return new Group();
  }

  @Override
  public List<?> subcommands(Invocation invocation) {
    return List.of(new DebugCommand(invocation));
  }

  @Command(description = "Work on a provider with Terraform or OpenTofu.")
  private static final class Group {}
}
