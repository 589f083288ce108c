package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.state.Status;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Durations;
import dev.loam.engine.value.JsonObject;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ChangeText;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tells the user what the agent is doing, and counts it for the summary. */
final class ProgressPrinter implements Listener {
  private final Printer printer;
  private final Mode mode;
  private final NextSteps nextSteps;
  private final Map<String, Runnable> plan = new ConcurrentSkipListMap<>();
  private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();

  /**
   * A plan may come to a resource twice, as when a collection has been evaluated, and counts it
   * once.
   */
  private final Map<String, String> plannedVerbs = new ConcurrentHashMap<>();

  private final Map<String, Runnable> outputs = new ConcurrentSkipListMap<>();

  /** The changes that have started and not finished, by address. */
  private final Map<String, Change.Action> unfinished = new ConcurrentSkipListMap<>();

  private final SavedPlan.Contents contents = new SavedPlan.Contents();

  /** The last problem that was printed for each address, which a poll may only find again. */
  private final Map<String, Status> problems = new ConcurrentHashMap<>();

  /** These replacements have deleted their old object. */
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();

  private boolean asksNext;
  private volatile boolean overLimit;
  private volatile String editToken = "";

  ProgressPrinter(Printer printer, Mode mode, NextSteps nextSteps) {
    this.nextSteps = nextSteps;
    this.printer = printer;
    this.mode = mode;
  }

  @Override
  public void planned(String address, Change change, boolean noop) {
    if (!noop) {
      plannedVerbs.put(label(address, change), change.action().verb());
      contents.changes.put(label(address, change), change);
    }
    showInTurn(address, change, noop, false);
  }

  static String label(String address, Change change) {
    return change.action() == Change.Action.RETIRE
        ? address + " (deposed)"
        : change.cause() == Cause.RESTORE ? address + " (to restore it)" : address;
  }

  /** Leaves out the approve commands, since the user is about to be asked. */
  ProgressPrinter beforeAQuestion() {
    asksNext = true;
    return this;
  }

  @Override
  public void overLimit() {
    overLimit = !asksNext;
  }

  @Override
  public void edit(String token) {
    editToken = asksNext ? "" : token;
  }

  /** Returns what a plan has found. */
  SavedPlan.Contents contents() {
    return contents;
  }

  @Override
  public void uses(ConfiguredProvider provider) {
    if (mode == Mode.PLAN) {
      contents.targets.add(provider.name() + " " + provider.declaredTarget());
    }
  }

  @Override
  public void lifecycle(String address, List<String> changes) {
    contents.others.add(address + changes);
    plannedVerbs.put(address + " (lifecycle)", "record");
    plan.put(
        address + " (lifecycle)",
        () ->
            printer.painted(
                printer.paint(
                        Printer.Tone.STRONG, "~ the lifecycle of " + address + " will be recorded")
                    + changes.stream().map(line -> "\n    " + line).collect(joining())
                    + "\n",
                Printer.event("planned_lifecycle").put("address", address).put("diff", changes)));
  }

  @Override
  public void output(String name, Value before, Value after, boolean sensitive) {
    contents.others.add("output " + name);
    Function<Value, String> show =
        value ->
            value.isUnknown()
                ? "(known after apply)"
                : sensitive ? Redactor.MASK : value.toString();
    String line =
        before.isNull()
            ? "+ output " + name + " = " + show.apply(after)
            : after.isNull()
                ? "- output " + name
                : "~ output " + name + " = " + show.apply(before) + " -> " + show.apply(after);
    outputs.put(
        name,
        () ->
            printer.print(
                Printer.Tone.NOTABLE,
                line,
                Printer.event("planned_output").put("name", name).put("diff", List.of(line))));
  }

  @Override
  public void deferred(String address) {
    plan.put(
        address,
        () ->
            printer.print(
                Printer.Tone.NOTABLE,
                (Address.isCollection(address)
                        ? "? the instances of "
                            + Address.resource(address)
                            + " will be known during apply, which may then create, change or"
                            + " destroy some"
                        : "<= " + address + " will be read during apply")
                    + "\n",
                Printer.event("deferred").put("address", address)));
  }

  @Override
  public void held(String address, Change change) {
    contents.held.put(label(address, change), change);
    showInTurn(address, change, false, true);
  }

  /** Passes end in any order, and a plan should read the same each time. */
  private void showInTurn(String address, Change change, boolean noop, boolean held) {
    if (mode == Mode.PLAN) {
      plan.put(label(address, change), () -> show(address, change, noop, held));
    } else {
      show(address, change, noop, held);
    }
  }

  private void show(String address, Change change, boolean noop, boolean held) {
    List<String> lines = ChangeText.lines(change);
    printer.painted(
        PlanEntry.text(printer, address, change, lines, held ? "held" : noop ? "no-op" : ""),
        about("planned", address, change)
            .put("noop", noop)
            .put("held", held)
            .put("attributes", change.attributes())
            .put("replace_paths", change.replacedBy())
            .put("diff", lines));
  }

  @Override
  public void started(String address, Change change) {
    unfinished.put(address, change.action());
    say(
        Printer.Tone.PLAIN,
        address
            + (change.action() == Change.Action.RECREATE ? ": gone, so " : ": ")
            + stem(change)
            + "ing...",
        about("started", address, change));
  }

  @Override
  public void stillRunning(String address, Change change, Duration elapsed) {
    say(
        Printer.Tone.PLAIN,
        address
            + ": still "
            + stem(change)
            + "ing... ("
            + Durations.print(elapsed.truncatedTo(ChronoUnit.SECONDS))
            + ")",
        about("running", address, change).put("seconds", elapsed.toSeconds()));
  }

  @Override
  public void finished(String address, Change change, Duration took) {
    unfinished.remove(address);
    deleted.remove(address);
    count(change.action().verb());
    String done =
        switch (change.action()) {
          case FORGET -> "forgotten";
          case RETIRE -> "deleted its deposed object";
          default -> stem(change) + "ed";
        };
    say(
        Printer.Tone.GOOD,
        address + ": " + done + " (" + Durations.print(took.truncatedTo(ChronoUnit.MILLIS)) + ")",
        about("finished", address, change).put("seconds", took.toMillis() / 1e3));
  }

  @Override
  public void deletedFirst(String address) {
    deleted.add(address);
  }

  @Override
  public void moved(String from, String to) {
    count("move");
    if (mode == Mode.PLAN) {
      contents.others.add(from + " to " + to);
    }
    say(
        Printer.Tone.NOTABLE,
        from + (mode == Mode.PLAN ? " will move to " : " has moved to ") + to,
        Printer.event("moved").put("from", from).put("address", to));
  }

  @Override
  public void imported(String address) {
    if (mode == Mode.PLAN && !contents.others.add("import " + address)) {
      return;
    }
    count("import");
    say(
        Printer.Tone.NOTABLE,
        address + (mode == Mode.PLAN ? " will be imported" : ": imported"),
        Printer.event("imported").put("address", address));
  }

  @Override
  public void status(String address, Status status) {
    if (status.phase() == Phase.OK) {
      problems.remove(address);
    } else if (status.phase() != Phase.PENDING
        && status.phase() != Phase.CHANGING
        && !status.equals(problems.put(address, status))) {
      Optional<String> command =
          nextSteps.command(address, status).filter(any -> !asksNext || !status.canBeApproved());
      String remedy = command.map(text -> "\n  " + firstStep(status) + text).orElse("");
      printer.problem(
          status.phase() == Phase.FAILED ? Printer.Tone.BAD : Printer.Tone.NOTABLE,
          stamp() + address + ": " + status.phase().label() + ": " + status.message() + remedy,
          Printer.event("status")
              .put("address", address)
              .put("phase", status.phase().label())
              .put("message", status.message())
              .put("command", command.orElse(null)));
    }
  }

  private String firstStep(Status status) {

    // A plan stores nothing, so there is no hold to approve yet.
    return mode == Mode.PLAN && status.canBeApproved() ? "apply, then: " : "";
  }

  @Override
  public void notice(String message) {
    say(Printer.Tone.NOTABLE, message, Printer.event("notice").put("message", message));
  }

  @Override
  public void warning(String message) {
    printer.warning(stamp(), message);
  }

  /** Prints the summary, and returns the exit status. */
  int finish(Map<String, Status> statuses) {
    plan.values().forEach(Runnable::run);
    outputs.values().forEach(Runnable::run);
    plannedVerbs.values().forEach(this::count);
    unfinished.forEach(
        (address, action) -> {
          if (action == Change.Action.REPLACE) {
            warning(
                "The replacement of "
                    + address
                    + " did not finish. Its old object "
                    + (deleted.contains(address) ? "has" : "may already have")
                    + " been destroyed.");
          }
        });
    if (overLimit) {
      notice(
          "This destroys more than apply does unattended. It will ask on a terminal, and elsewhere"
              + " needs an approval, --max-removals or --auto-approve.");
    }
    if (!editToken.isEmpty()) {
      String command = nextSteps.approve(editToken);
      printer.print(
          Printer.Tone.PLAIN,
          "For an agent with --approval manual:\n  " + command + "\n",
          Printer.event("edit").put("token", editToken).put("command", command));
    }
    Map<String, Long> trouble =
        statuses.values().stream()
            .map(Status::phase)
            .filter(phase -> phase != Phase.OK)
            .collect(Collectors.groupingBy(Phase::label, TreeMap::new, Collectors.counting()));
    String changes =
        counts.entrySet().stream()
            .map(
                count ->
                    count.getValue()
                        + (mode == Mode.PLAN
                            ? " to " + count.getKey()
                            : " " + count.getKey() + (count.getValue() == 1 ? "" : "s")))
            .collect(joining(", "));
    String text =
        counts.isEmpty()
            ? (trouble.isEmpty()
                ? outputs.isEmpty() ? "No changes." : "Plan: only outputs change."
                : unfinished.isEmpty() ? "Nothing changed." : "No change finished.")
            : (mode == Mode.PLAN ? "Plan: " : "Applied: ") + changes + ".";
    String left =
        trouble.isEmpty()
            ? ""
            : trouble.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", ", " Not converged: ", "."));
    if (!asksNext || !counts.isEmpty()) {
      printer.print(
          trouble.isEmpty() ? Printer.Tone.STRONG : Printer.Tone.BAD,
          text + left,
          Printer.event("summary").put("changes", counts).put("not_converged", trouble));
    }
    return !trouble.isEmpty()
        ? 1
        : mode == Mode.PLAN && !(counts.isEmpty() && outputs.isEmpty()) ? 2 : 0;
  }

  private void count(String verb) {
    counts.merge(verb, 1, Integer::sum);
  }

  private void say(Printer.Tone tone, String text, JsonObject event) {
    printer.print(tone, stamp() + text, event);
  }

  private String stamp() {
    return mode == Mode.RUN ? Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " : "";
  }

  private static JsonObject about(String kind, String address, Change change) {
    return Printer.event(kind).put("address", address).put("action", change.action().verb());
  }

  private static String stem(Change change) {
    return change.action() == Change.Action.FORGET
        ? "forgett"
        : change.action().verb().replaceFirst("e$", "");
  }
}
