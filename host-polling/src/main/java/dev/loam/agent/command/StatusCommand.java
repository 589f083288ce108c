package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.state.Pauses;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.agent.state.Summary;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Phase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Show each resource's last known status, including holds and errors.")
final class StatusCommand extends AgentCommand.OnState {
  private static final Summary NO_RECORD = new Summary(false, false, Optional.empty());

  StatusCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(Printer printer) {
    try (StateView state = new StateView(store())) {
      Map<String, Status> statuses = state.statuses();
      Map<String, Summary> records = state.summaries();
      records
          .keySet()
          .forEach(address -> statuses.putIfAbsent(address, Status.of(Phase.PENDING, "")));
      Set<String> approved = state.approvals().keySet();
      statuses.replaceAll(
          (address, status) ->
              approved.contains(status.token())
                  ? Status.of(
                      Phase.PENDING, "It is approved, and waits for an apply or a running agent.")
                  : status);
      Pauses pauses = new Pauses(state.pauses());
      pauses
          .all()
          .forEach(
              pause ->
                  statuses.merge(
                      pause.address(),
                      Status.of(
                          Phase.PAUSED,
                          "It was paused by " + pause.who() + " at " + pause.at() + "."),
                      (own, paused) -> own.phase() == Phase.OK ? paused : own));
      int width = statuses.keySet().stream().mapToInt(String::length).max().orElse(0);
      statuses.forEach(
          (address, status) ->
              show(
                  printer,
                  address,
                  width,
                  status,
                  records.getOrDefault(address, NO_RECORD),
                  pauses.of(address).isPresent()));
      if (state.isShared() && !json && store().holder().isEmpty()) {
        printer.warning("", "No agent is running, so this may be out of date.");
      }
    }
    return 0;
  }

  private void show(
      Printer printer, String address, int width, Status status, Summary record, boolean paused) {
    Map<String, Boolean> marks =
        new TreeMap<>(
            Map.of(
                "prevent_destroy",
                record.protect(),
                "tainted",
                record.tainted(),
                "outcome_unknown",
                record.outcomeToken().isPresent(),
                "paused",
                paused));
    Optional<String> command =
        new NextSteps(invocation, store(), List.of()).command(address, status);
    JsonObject asJson =
        Printer.event("status")
            .put("address", address)
            .put("phase", status.phase().label())
            .put("message", status.message())
            .put("command", command.orElse(null));
    marks.forEach(asJson::put);
    marks.remove(status.phase().label());
    String notes =
        marks.entrySet().stream()
            .filter(Map.Entry::getValue)
            .map(mark -> "(" + mark.getKey().replace('_', ' ') + ") ")
            .collect(joining());
    printer.print(
        status.phase().isStuck() ? Printer.Tone.BAD : Printer.Tone.PLAIN,
        (address
                    + " ".repeat(width - address.length() + 2)
                    + status.phase().label()
                    + "  "
                    + notes
                    + status.message().replace('\n', ' '))
                .strip()
            + command.map(text -> "\n  " + text).orElse(""),
        asJson);
  }
}
