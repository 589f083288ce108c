package dev.loam.agent.command;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Adds the {@code agent} commands to the launcher. */
public final class AgentHost implements Host {
  @Override
  public String name() {
    return "agent";
  }

  @Override
  public Object command(Invocation invocation) {
    return new Group();
  }

  @Override
  public List<?> subcommands(Invocation invocation) {
    return Stream.of(
            ConfigCommands.all(invocation),
            ConvergeCommands.all(invocation),
            StateCommands.all(invocation),
            ObjectCommands.all(invocation),
            HoldCommands.all(invocation),
            PauseCommands.all(invocation),
            List.of(new ExportCommand(invocation)))
        .flatMap(List::stream)
        .toList();
  }

  @Command(description = "Plan and apply a YAML configuration, once or continuously.")
  private static final class Group {}
}
