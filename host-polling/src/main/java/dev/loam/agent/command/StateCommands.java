package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.state.AuditEntry;
import dev.loam.agent.state.Backups;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.store.Rights;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Json;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that start a state, look at it or copy it, with no provider. */
final class StateCommands {

  private StateCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Init(invocation),
        new Grant(invocation),
        new StatusCommand(invocation),
        new ShowOutput(invocation),
        new Audit(invocation),
        new Backup(invocation),
        new RestoreBackup(invocation));
  }

  @Command(
      name = "init",
      description =
          "Start an empty state: for run, which never starts one, or as a second state for a"
              + " configuration.")
  private static final class Init extends AgentCommand.OnState {
    Init(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      boolean existed = store().exists();
      if (existed) {
        new StateView(store()).close();
      } else {
        State.open(store().lock(() -> {})).close();
      }
      String message =
          existed
              ? store() + " exists already, and keeps its resources."
              : "Started an empty " + store().description() + ".";
      printer.notice(Printer.Tone.GOOD, message);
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
      try (StateView state = new StateView(store())) {
        if (name != null) {
          Value value = named(state, name).value();
          printer.painted(
              value.isPresent() && value.kind() == Type.Kind.STRING
                  ? value.asString()
                  : Json.print(value),
              Json.print(value));
          return 0;
        }
        state
            .plainOutputs()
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

    private static StateView.OutputValue named(StateView state, String name) {
      StateView.OutputValue plain = lookUp(state.plainOutputs(), name, "There is no such output.");
      return plain.sensitive() ? state.outputs().getOrDefault(name, plain) : plain;
    }
  }

  @Command(
      name = "audit",
      description =
          "Show every change that was made, oldest first: who made it, why, and its values.")
  private static final class Audit extends AgentCommand.OnState {
    Audit(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(store())) {
        state.auditLog(
            entry ->
                printer.print(
                    Printer.Tone.PLAIN,
                    text(entry),
                    Printer.event("audit")
                        .put("at", entry.at())
                        .put("address", entry.address())
                        .put("message", entry.event())
                        .put("who", entry.who())
                        .put("cause", entry.why().cause())
                        .put("commit", entry.why().commit())
                        .put("approved_by", entry.why().approvedBy())
                        .put("diff", entry.why().diff())));
      }
      return 0;
    }

    private static String text(AuditEntry entry) {
      AuditEntry.Why why = entry.why();
      String notes =
          Stream.of(
                  List.of("by ", entry.who()),
                  List.of("cause: ", why.cause()),
                  List.of("commit ", why.commit()),
                  List.of("approved by ", why.approvedBy()))
              .filter(note -> !note.get(1).isEmpty())
              .map(note -> note.get(0) + note.get(1))
              .collect(joining(", "));
      return entry.at()
          + "  "
          + entry.address()
          + "  "
          + entry.event()
          + (notes.isEmpty() ? "" : "  (" + notes + ")")
          + why.diff().stream().map(line -> "\n    " + line).collect(joining());
    }
  }

  @Command(
      name = "grant",
      description = "Let a PostgreSQL role use the state, as a reader or as an operator.")
  private static final class Grant extends AgentCommand.OnState {
    @Parameters(
        index = "0",
        paramLabel = "reader|operator",
        description =
            "A reader can plan, reads secrets and writes nothing. An operator can see status and"
                + " the audit log, approve and give commands, and reads no secrets.")
    private Rights rights;

    @Parameters(index = "1", paramLabel = "ROLE", description = "A role that exists.")
    private String role;

    Grant(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      store().grant(rights, role);
      printer.notice(
          Printer.Tone.GOOD,
          role
              + " is now "
              + (rights == Rights.READER ? "a reader" : "an operator")
              + " of "
              + store()
              + ".");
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
      Backups.backUp(store(), copy);
      printer.print(
          Printer.Tone.GOOD,
          "Wrote " + copy + ".",
          Printer.event("backup").put("file", copy.toString()));
      return 0;
    }
  }

  @Command(name = "restore", description = "Replace the state with a backup.")
  private static final class RestoreBackup extends AgentCommand.OnState {
    @Parameters(paramLabel = "COPY", description = "A file that the backup command wrote.")
    private Path copy;

    RestoreBackup(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      Optional<Path> kept = Backups.restore(copy, store());
      printer.print(
          Printer.Tone.GOOD,
          "Restored "
              + store()
              + " from "
              + copy
              + "."
              + kept.map(old -> " What was there is kept as " + old + ".").orElse("")
              + " Objects made since the backup are not in it: run plan, and import any that it"
              + " would create again. No change is made until you have approved it.",
          Printer.event("restored").put("file", store().toString()));
      return 0;
    }
  }
}
