package dev.loam.agent.command;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that answer what the agent has held. A running agent acts on them at once. */
final class HoldCommands {
  private HoldCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(new Approve(invocation), new Resolve(invocation));
  }

  @Command(
      name = "approve",
      description = "Approve held changes. The status command shows what each would do.")
  private static final class Approve extends AgentCommand.OnState {
    @Parameters(
        arity = "0..*",
        paramLabel = "TOKEN|ADDRESS",
        description = "The token that a hold has printed, or a resource that a hold covers.")
    private List<String> named = new ArrayList<>();

    @Option(names = "--all", description = "Approve everything that is waiting for approval.")
    private boolean all;

    Approve(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      if (all != named.isEmpty()) {
        throw Failure.of("Nothing approved", "Give either tokens, addresses or --all.");
      }
      try (StateView state = new StateView(stateFile)) {
        Map<String, Status> statuses = state.statuses();
        statuses.values().removeIf(status -> !status.canBeApproved());
        Set<String> tokens =
            named.stream().map(each -> token(each, statuses)).collect(Collectors.toSet());
        List<StateView.Approval> approvals =
            Prompt.approvals(statuses).stream()
                .filter(each -> all || tokens.contains(each.token()))
                .toList();
        if (approvals.isEmpty()) {
          say(printer, "Nothing is waiting for approval.");
          return 0;
        }
        // Whoever gives a token has read its hold. An address may be held for something else by
        // now.
        if (!tokens.containsAll(named) || all) {
          approvals.forEach(
              each ->
                  say(
                      printer,
                      each.address()
                          + ": "
                          + requireNonNull(statuses.get(each.address())).message()));
          Prompt prompt = new Prompt(invocation);
          if (!json && prompt.canAsk() && !prompt.agrees("Approve this?")) {
            return 1;
          }
        }
        state.approve(approvals);
        approvals.forEach(
            approval ->
                printer.print(
                    Printer.Tone.GOOD,
                    approval.address() + ": approved",
                    Printer.event("approved").put("address", approval.address())));
        if (!json && !State.isLocked(stateFile)) {
          say(printer, "No agent is running, so run apply to go on.");
        }
      }
      return 0;
    }

    private static String token(String typed, Map<String, Status> held) {
      if (typed.contains(".")) {
        return lookUp(
                held,
                Address.normalize(typed),
                "It is not waiting for approval. The status command says what it needs.")
            .token();
      }
      if (held.values().stream().noneMatch(status -> status.token().equals(typed))) {
        throw Failure.of(
            "Nothing approved",
            "No hold has the token "
                + typed
                + ". What it stood for may have changed since: the status command shows what is"
                + " held now.");
      }
      return typed;
    }

    private static void say(Printer printer, String message) {
      printer.print(Printer.Tone.NOTABLE, message, Printer.event("notice").put("message", message));
    }
  }

  @Command(
      name = "resolve",
      description =
          "After a create whose outcome is unknown, tell the agent whether the object exists.")
  private static final class Resolve extends AgentCommand.OnState {
    @Parameters(paramLabel = "ADDRESS", description = "A resource, such as postgres_role.app.")
    private String address;

    @Option(
        names = "--id",
        paramLabel = "ID",
        description = "The object exists, and has this import id.")
    private String id = "";

    @Option(
        names = "--not-created",
        description = "The object does not exist. The agent will create it.")
    private boolean notCreated;

    Resolve(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      address = Address.normalize(address);
      if (notCreated != id.isEmpty()) {
        throw Failure.of("Nothing resolved", "Give either --id or --not-created.");
      }
      try (StateView state = new StateView(stateFile)) {
        // A create that is still running looks like one with an unknown outcome. An answer given
        // now would wrongly apply if it later failed.
        boolean running =
            Optional.ofNullable(state.statuses().get(address))
                .filter(status -> status.phase() == Phase.CHANGING)
                .isPresent();
        Map<String, Optional<String>> tokens = new TreeMap<>();
        state.statuses().keySet().forEach(known -> tokens.put(known, Optional.empty()));
        state.records().forEach((known, record) -> tokens.put(known, record.outcomeToken()));
        String token =
            lookUp(tokens, address, "It is not in the state.")
                .filter(any -> !running)
                .orElseThrow(
                    () ->
                        Failure.of(
                            address,
                            running
                                ? "Its create may still be running. If the agent has died, run"
                                    + " apply first, which looks for the object and holds the"
                                    + " resource if it cannot tell."
                                : "It has no create whose outcome is unknown."));
        state.approve(List.of(new StateView.Approval(token, address, id)));
      }
      printer.print(
          Printer.Tone.GOOD,
          address
              + ": a running agent, or the next apply, will "
              + (notCreated ? "create it." : "import " + id + "."),
          Printer.event("resolved").put("address", address));
      return 0;
    }
  }
}
