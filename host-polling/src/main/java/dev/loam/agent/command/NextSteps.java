package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.state.Status;
import dev.loam.agent.store.Store;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Phase;
import java.util.List;
import java.util.Optional;

/** Spells out the command that gets past a hold, ready to be pasted into a shell. */
final class NextSteps {
  private final String agent;
  private final String state;
  private final String configuration;

  /**
   * Prepares the commands for a state.
   *
   * @param configuration the arguments that name the configuration and its providers, if known
   */
  NextSteps(Invocation invocation, Store store, List<String> configuration) {
    agent = invocation.program() + " agent ";
    state = " --state " + quoted(store.toString());
    this.configuration =
        configuration.isEmpty()
            ? "CONFIG --providers PATH"
            : configuration.stream().map(NextSteps::quoted).collect(joining(" "));
  }

  /** Returns the command for a resource's status, if a command helps. */
  Optional<String> command(String address, Status status) {
    if (status.isHeld(Held.Reason.OUTCOME_UNKNOWN)) {
      return Optional.of(
          agent + "resolve " + quoted(address) + state + " (--id ID | --not-created)");
    }
    if (status.isHeld(Held.Reason.ALREADY_EXISTS)) {
      return Optional.of(agent + "import " + configuration + state + " " + quoted(address) + " ID");
    }
    return status.canBeApproved() && status.phase() == Phase.HELD
        ? Optional.of(approve(status.token()))
        : Optional.empty();
  }

  String approve(String token) {
    return agent + "approve " + token + state;
  }

  private static String quoted(String argument) {
    return argument.matches("[\\w@%+=:,./-]+")
        ? argument
        : "'" + argument.replace("'", "'\\''") + "'";
  }
}
