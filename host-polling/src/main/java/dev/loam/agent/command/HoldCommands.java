package dev.loam.agent.command;

import dev.loam.agent.config.Address;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
        paramLabel = "ADDRESS",
        description = "A resource, such as postgres_role.app.")
    private List<String> addresses = new ArrayList<>();

    @Option(names = "--all", description = "Approve everything that is waiting for approval.")
    private boolean all;

    Approve(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      if (all != addresses.isEmpty()) {
        throw Failure.of("Nothing approved", "Give either addresses or --all.");
      }
      try (StateView state = new StateView(stateFile)) {
        Map<String, Status> held = state.statuses();
        held.values().removeIf(status -> !status.canBeApproved());
        List<StateView.Approval> approvals =
            (all ? held.keySet() : addresses.stream().map(Address::normalize).toList())
                .stream()
                    .map(
                        address ->
                            new StateView.Approval(
                                lookUp(
                                        held,
                                        address,
                                        "It is not waiting for approval. The status command says"
                                            + " what it needs.")
                                    .token(),
                                address,
                                ""))
                    .toList();
        state.approve(approvals);
        approvals.forEach(
            approval ->
                printer.print(
                    Printer.Tone.GOOD,
                    approval.address() + ": approved",
                    Printer.event("approved").put("address", approval.address())));
        if (approvals.isEmpty()) {
          String message = "Nothing is waiting for approval.";
          printer.print(
              Printer.Tone.NOTABLE, message, Printer.event("notice").put("message", message));
        }
      }
      return 0;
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
        // A create that is still running has an intent too, and an answer given now would outlast
        // it.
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
