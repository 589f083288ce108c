package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.state.Restore;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that start a state file, look at it or copy it, with no provider. */
final class StateCommands {

  private StateCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Init(invocation),
        new ShowStatus(invocation),
        new ShowOutput(invocation),
        new Audit(invocation),
        new Backup(invocation),
        new RestoreBackup(invocation));
  }

  @Command(
      name = "init",
      description =
          "Start an empty state file: for run, which never starts one, or as a second state for a"
              + " configuration.")
  private static final class Init extends AgentCommand.OnState {
    Init(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      boolean existed = Files.exists(stateFile);
      State.open(stateFile, () -> {}).close();
      String message =
          existed
              ? stateFile + " exists already, and keeps its resources."
              : "Started an empty state file at " + stateFile + ".";
      printer.print(Printer.Tone.GOOD, message, Printer.event("notice").put("message", message));
      return 0;
    }
  }

  @Command(
      name = "status",
      description = "Show each resource's last known status, including holds and errors.")
  private static final class ShowStatus extends AgentCommand.OnState {
    ShowStatus(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(stateFile)) {
        Map<String, Status> statuses = state.statuses();
        Map<String, ResourceRecord> records = state.records();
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
        int width = statuses.keySet().stream().mapToInt(String::length).max().orElse(0);
        statuses.forEach(
            (address, status) -> {
              Optional<ResourceRecord> record = Optional.ofNullable(records.get(address));
              Map<String, Boolean> marks =
                  new TreeMap<>(
                      Map.of(
                          "prevent_destroy",
                              record.filter(stored -> stored.policy().protect()).isPresent(),
                          "tainted",
                              record
                                  .flatMap(ResourceRecord::current)
                                  .filter(StoredObject::tainted)
                                  .isPresent(),
                          "outcome_unknown", record.flatMap(ResourceRecord::intent).isPresent()));
              Optional<String> command =
                  new NextSteps(invocation, stateFile, List.of()).command(address, status);
              JsonObject asJson =
                  Printer.event("status")
                      .put("address", address)
                      .put("phase", status.phase().label())
                      .put("message", status.message())
                      .put("command", command.orElse(null));
              marks.forEach(asJson::put);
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
            });
      }
      return 0;
    }
  }

  @Command(
      name = "output",
      description = "Show the outputs. A sensitive one is shown only when it is named.")
  private static final class ShowOutput extends AgentCommand.OnState {
    @Parameters(
        arity = "0..1",
        paramLabel = "NAME",
        description = "Print only this output. A string is printed without quotes.")
    private @Nullable String name;

    ShowOutput(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(stateFile)) {
        if (name != null) {
          Value value = lookUp(state.outputs(), name, "There is no such output.").value();
          printer.painted(
              value.isPresent() && value.kind() == Type.Kind.STRING
                  ? value.asString()
                  : Json.print(value),
              Json.print(value));
          return 0;
        }
        state
            .outputs()
            .forEach(
                (each, output) ->
                    printer.print(
                        Printer.Tone.PLAIN,
                        each + " = " + (output.sensitive() ? Redactor.MASK : output.value()),
                        Printer.event("output")
                            .put("name", each)
                            .put("sensitive", output.sensitive())
                            .put("value", output.sensitive() ? null : output.value())));
      }
      return 0;
    }
  }

  @Command(name = "audit", description = "Show every change that was made, oldest first.")
  private static final class Audit extends AgentCommand.OnState {
    Audit(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(stateFile)) {
        state.auditLog(
            entry ->
                printer.print(
                    Printer.Tone.PLAIN,
                    entry.at() + "  " + entry.address() + "  " + entry.event(),
                    Printer.event("audit")
                        .put("at", entry.at())
                        .put("address", entry.address())
                        .put("message", entry.event())));
      }
      return 0;
    }
  }

  @Command(
      name = "backup",
      description = "Write a consistent copy of the state, which is itself a state file.")
  private static final class Backup extends AgentCommand.OnState {
    @Parameters(paramLabel = "COPY", description = "A file that does not exist yet.")
    private Path copy;

    Backup(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(stateFile)) {
        state.backUp(copy);
      }
      printer.print(
          Printer.Tone.GOOD,
          "Wrote " + copy + ".",
          Printer.event("backup").put("file", copy.toString()));
      return 0;
    }
  }

  @Command(name = "restore", description = "Replace the state file with a backup.")
  private static final class RestoreBackup extends AgentCommand.OnState {
    @Parameters(paramLabel = "COPY", description = "A file that the backup command wrote.")
    private Path copy;

    RestoreBackup(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      Optional<Path> kept = Restore.restore(copy, stateFile);
      printer.print(
          Printer.Tone.GOOD,
          "Restored "
              + stateFile
              + " from "
              + copy
              + "."
              + kept.map(old -> " What was there is kept as " + old + ".").orElse("")
              + " Objects made since the backup are not in it: run plan, and import any that it"
              + " would create again. No change is made until you have approved it.",
          Printer.event("restored").put("file", stateFile.toString()));
      return 0;
    }
  }
}
