package dev.loam.agent.command;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.pass.RecordEdits;
import dev.loam.agent.state.Pauses;
import dev.loam.agent.state.StateView;
import dev.loam.launcher.Invocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that stop changes from starting, and let them start again. */
final class PauseCommands {
  private PauseCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(new Pause(invocation), new Resume(invocation));
  }

  private abstract static class Pausing extends AgentCommand.OnState {
    @Parameters(
        arity = "0..*",
        paramLabel = "ADDRESS",
        description = "A resource or an instance, such as postgres_role.app. Default: everything.")
    private List<String> typed = new ArrayList<>();

    Pausing(Invocation invocation) {
      super(invocation);
    }

    List<String> addresses() {
      return typed.isEmpty()
          ? List.of(Pauses.EVERYTHING)
          : typed.stream().map(Address::normalize).distinct().toList();
    }
  }

  @Command(
      name = "pause",
      description =
          "Start no more changes, not even to repair drift, until resume. Those that have begun are"
              + " finished.")
  private static final class Pause extends Pausing {
    Pause(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      try (StateView state = new StateView(store())) {
        Map<String, String> known = new HashMap<>(Map.of(Pauses.EVERYTHING, ""));
        Stream.concat(state.statuses().keySet().stream(), state.summaries().keySet().stream())
            .flatMap(address -> Stream.of(address, Address.resource(address)))
            .forEach(address -> known.put(address, ""));
        addresses().forEach(address -> RecordEdits.find(known, address));
        state.requests().setPaused(addresses(), true);
      }
      awaitAgent(printer);
      addresses()
          .forEach(
              address ->
                  printer.print(
                      Printer.Tone.GOOD,
                      address + ": paused",
                      Printer.event("paused").put("address", address)));
      return 0;
    }
  }

  @Command(
      name = "resume",
      description = "End a pause. With no address, it ends only the pause of everything.")
  private static final class Resume extends Pausing {
    Resume(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(store())) {
        Map<String, StateView.Pause> pauses = state.pauses();
        if (pauses.isEmpty() && addresses().equals(List.of(Pauses.EVERYTHING))) {
          printer.notice(Printer.Tone.NOTABLE, "Nothing is paused.");
          return 0;
        }
        addresses().forEach(address -> lookUp(pauses, address, "It has no pause of its own."));
        state.requests().setPaused(addresses(), false);
        addresses()
            .forEach(
                address ->
                    printer.print(
                        Printer.Tone.GOOD,
                        address + ": resumed",
                        Printer.event("resumed").put("address", address)));
        pauses.keySet().stream()
            .filter(address -> !addresses().contains(address))
            .forEach(
                address -> printer.notice(Printer.Tone.NOTABLE, address + " is still paused."));
      }
      return 0;
    }
  }
}
