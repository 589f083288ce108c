package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.Job;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.agent.store.Store;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.launcher.StartCache;
import dev.loam.monitoring.ListenOption;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that bring a configuration, its providers and a state file together. */
final class ConvergeCommands {
  private ConvergeCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Plan(invocation),
        new Apply(invocation),
        new Run(invocation),
        new Destroy(invocation),
        new ImportCommand(invocation));
  }

  private abstract static class Converging extends AgentCommand.OnState {
    @Mixin ConfigOptions options;

    @Option(
        names = "--policy",
        paramLabel = "FILE",
        description = "Rules that each change must pass.")
    private @Nullable Path policy;

    @Option(
        names = "--parallelism",
        paramLabel = "N",
        description = "How many resources to work on at once. Default: ${DEFAULT-VALUE}.")
    private int parallelism = Settings.DEFAULT.parallelism();

    @Option(
        names = "--drain",
        paramLabel = "DURATION",
        description =
            "How long a stop waits for running operations before it cancels them. Default: 20s.")
    private Duration drain = Settings.DEFAULT.drain();

    Converging(Invocation invocation) {
      super(invocation);
    }

    Settings settings(Duration poll, Duration removalDelay, int maxRemovals) {
      if (parallelism < 1 || poll.isZero()) {
        throw Failure.of("Invalid option", "--parallelism and --poll must be more than zero.");
      }
      if (maxRemovals < 0) {
        throw Failure.of("Invalid option", "--max-removals must be zero or more.");
      }
      return new Settings(parallelism, poll, removalDelay, maxRemovals, drain);
    }

    Settings settings() {
      return settings(
          Settings.DEFAULT.poll(), Settings.DEFAULT.removalDelay(), Settings.DEFAULT.maxRemovals());
    }

    Inputs inputs() {
      return options.inputs(invocation).withPolicy(Optional.ofNullable(policy));
    }

    Job job(Settings settings) {
      if (SavedPlan.isOne(options.path())) {
        throw Failure.of(
            "Not a configuration", options.path() + " is a saved plan, which only apply takes.");
      }
      return new Job(
          inputs(),
          options.providers(invocation),
          store(),
          /* stateIsTyped= */ true,
          settings,
          new Listener() {});
    }

    ProgressPrinter progress(Printer printer, Mode mode) {
      return new ProgressPrinter(
          printer, mode, new NextSteps(invocation, store(), options.arguments()));
    }
  }

  /** A command that plans or applies once. */
  private abstract static class Once extends Converging {
    @Option(
        names = "--target",
        paramLabel = "ADDRESS",
        description =
            "Work only on this resource or instance, and on what it depends on. Repeatable.")
    private List<String> targets = new ArrayList<>();

    @Option(
        names = "--no-refresh",
        description = "Use the stored state without reading the objects first.")
    private boolean noRefresh;

    Once(Invocation invocation) {
      super(invocation);
    }

    PlanOptions planOptions(boolean destroy) {
      return new PlanOptions(destroy, targets, !noRefresh);
    }

    static int finish(ProgressPrinter progress, Map<String, Status> statuses) {
      int status = progress.finish(statuses);
      if (status != 1) {
        StartCache.markTypical();
      }
      return status;
    }
  }

  /** A command that makes changes once. */
  private abstract static class Applying extends Once {
    @Option(
        names = "--auto-approve",
        description =
            "Do not ask before destroying, and lift the limit on removals. Other holds still"
                + " apply.")
    boolean autoApprove;

    Applying(Invocation invocation) {
      super(invocation);
    }

    /**
     * On a terminal, shows the plan and asks first if it destroys anything, and then applies it.
     */
    int confirmAndApply(Printer printer, Job job, PlanOptions asked) throws InterruptedException {
      if (autoApprove) {
        return apply(printer, job.withMaxRemovals(Integer.MAX_VALUE), asked);
      }
      if (!canAsk() || !store().exists()) {
        return apply(printer, job, asked);
      }
      Transcript transcript = new Transcript(printer);
      ProgressPrinter plan = progress(transcript.printer(), Mode.PLAN).beforeAQuestion();
      Map<String, Status> statuses =
          job.reportingTo(plan).once(Mode.PLAN, asked, invocation.stop());
      plan.finish(statuses);
      SavedPlan.Contents shown = plan.contents();
      if (shown.changes.values().stream().anyMatch(Change::isDestructive)
          || !Prompt.approvals(statuses).isEmpty()) {
        transcript.replay();
        if (!approves("Make these changes", statuses)) {
          return 1;
        }
      }
      // Whatever else turns out to be destructive is held, and so asked about in its turn.
      return apply(printer, job.withMaxRemovals(0), asked.reviewed(shown::includes, false));
    }

    int apply(Printer printer, Job job, PlanOptions asked) throws InterruptedException {
      while (true) {
        ProgressPrinter progress = progress(printer, Mode.APPLY);
        Map<String, Status> statuses =
            job.reportingTo(progress).once(Mode.APPLY, asked, invocation.stop());
        int status = finish(progress, statuses);
        if (!canAsk() || Prompt.approvals(statuses).isEmpty() || !approves("Go on", statuses)) {
          return status;
        }
      }
    }

    private boolean canAsk() {
      return !json && !autoApprove && new Prompt(invocation).canAsk();
    }

    private boolean approves(String question, Map<String, Status> statuses) {
      List<Approval> approvals = Prompt.approvals(statuses);
      String held = approvals.stream().map(Approval::address).collect(joining(", "));
      if (!canAsk()
          || !new Prompt(invocation)
              .agrees(
                  question + (held.isEmpty() ? "?" : ", and approve the hold of " + held + "?"))) {
        return false;
      }
      try (StateView state = new StateView(store())) {
        var unused = state.requests().approve(approvals, Approval.DEFAULT_LIFE);
      }
      return true;
    }
  }

  /** The option that {@code apply} and {@code run} share. */
  private static final class RemovalLimit {
    @Option(
        names = "--max-removals",
        paramLabel = "N",
        description =
            "How many objects one edit may delete, replace or take data from without approval."
                + " Default: ${DEFAULT-VALUE}.")
    private int most = Settings.DEFAULT.maxRemovals();
  }

  @Command(
      name = "plan",
      description =
          "Show what apply would do. Exits 0 with no changes, 2 with changes, 1 on error.")
  private static final class Plan extends Once {
    @Option(names = "--destroy", description = "Show what destroy would do.")
    private boolean destroy;

    @Option(
        names = "--out",
        paramLabel = "FILE",
        description =
            "Save the plan to this file. Applying the file makes exactly these changes, or none.")
    private @Nullable Path out;

    Plan(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      if (out != null && Files.exists(out) && !SavedPlan.isOne(out)) {
        throw Failure.of(
            "Cannot save the plan", out + " exists, and is not a plan. Name another file.");
      }
      // An older plan must not be applied in the place of one that fails.
      if (out != null && Files.exists(out) && !out.toFile().delete()) {
        throw Failure.of("Cannot save the plan", out + " cannot be replaced.");
      }
      Job job = job(settings());
      ProgressPrinter progress = progress(printer, Mode.PLAN);
      PlanOptions asked =
          out == null
              ? planOptions(destroy)
              : planOptions(destroy).reviewed((address, change) -> true, true);
      int status =
          finish(progress, job.reportingTo(progress).once(Mode.PLAN, asked, invocation.stop()));
      if (out != null && status != 1) {
        SavedPlan.write(out, job, options.providerArguments(), asked, progress.contents());
      }
      if (out != null) {
        progress.notice(
            status == 1
                ? "The plan was not saved, since not all of it can be applied."
                : "Saved the plan as " + out + ".");
      }
      return status;
    }
  }

  @Command(
      name = "apply",
      description =
          "Make the objects match the configuration, or apply a saved plan given as CONFIG. Exits 1"
              + " if any resource fails or is held.")
  private static final class Apply extends Applying {
    @Mixin private RemovalLimit limit;

    Apply(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      if (!SavedPlan.isOne(options.path())) {
        return confirmAndApply(
            printer,
            job(settings(Settings.DEFAULT.poll(), Settings.DEFAULT.removalDelay(), limit.most)),
            planOptions(false));
      }
      if (!planOptions(false).equals(PlanOptions.ALL)) {
        throw Failure.of("Invalid option", "A saved plan has its own --target and --no-refresh.");
      }
      SavedPlan saved = SavedPlan.read(options.path());
      Map<String, ProviderSource> providers =
          options.providerArguments().isEmpty()
              ? CommandLine.populateCommand(
                      new ProvidersOption(), saved.providers().toArray(String[]::new))
                  .load(invocation)
              : options.providers(invocation);
      Job job =
          new Job(
              saved.inputs(inputs()),
              providers,
              store(),
              /* stateIsTyped= */ true,
              settings(),
              new Listener() {});
      saved.checkSources(job);
      Transcript transcript = new Transcript(new Printer(invocation, false, false));
      ProgressPrinter again = progress(transcript.printer(), Mode.PLAN);
      PlanOptions asked = saved.options().reviewed(saved::includes, true);
      if (again.finish(job.reportingTo(again).once(Mode.PLAN, asked, invocation.stop())) == 1) {
        throw Failure.of(
            "The plan " + options.path() + " cannot be applied now",
            "Nothing was changed.\n" + transcript.problems());
      }
      saved.checkSame(again.contents());
      return apply(printer, job, asked);
    }
  }

  @Command(name = "destroy", description = "Destroy every object in the state.")
  private static final class Destroy extends Applying {
    Destroy(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return confirmAndApply(printer, job(settings()), planOptions(true));
    }
  }

  @Command(
      name = "run",
      description =
          "Keep the objects matching the configuration until stopped, and reload it when it"
              + " changes.")
  private static final class Run extends Converging {
    private enum ApprovalMode {
      AUTOMATIC,
      MANUAL
    }

    @Mixin private ListenOption listen;

    @Option(
        names = "--poll",
        paramLabel = "DURATION",
        description = "How often to check for drift, unless a resource sets poll. Default: 1m.")
    private Duration poll = Settings.DEFAULT.poll();

    @Option(
        names = "--removal-delay",
        paramLabel = "DURATION",
        description =
            "How long to wait before an edit destroys anything, so that a mistaken one can be"
                + " undone. Default: 15s.")
    private Duration removalDelay = Settings.DEFAULT.removalDelay();

    @Mixin private RemovalLimit limit;

    @Option(
        names = "--approval",
        paramLabel = "automatic|manual",
        description =
            "With manual, each edit waits until its token is approved. Drift is repaired either"
                + " way. Default: as the last run on this state, or else automatic.")
    private @Nullable ApprovalMode approval;

    @Option(
        names = "--lease-duration",
        paramLabel = "DURATION",
        description =
            "With a state in PostgreSQL, how long this agent may be silent before a standby takes"
                + " over. Default: 15s.")
    private Duration lease = Store.DEFAULT_LEASE;

    Run(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      if (lease.compareTo(Duration.ofSeconds(1)) < 0) {
        throw Failure.of("Invalid option", "--lease-duration must be a second or more.");
      }
      ProgressPrinter progress = progress(printer, Mode.RUN);
      try (Monitor monitor = listen.open()) {
        job(settings(poll, removalDelay, limit.most))
            .reportingTo(progress)
            .run(
                Optional.ofNullable(approval).map(ApprovalMode.MANUAL::equals),
                lease,
                monitor,
                invocation.stop(),
                () -> {});
      }
      progress.notice("Stopped.");
      return 0;
    }
  }
}
