package dev.loam.agent.command;

import dev.loam.agent.converge.Job;
import dev.loam.agent.converge.Listener;
import dev.loam.agent.converge.Mode;
import dev.loam.agent.converge.Settings;
import dev.loam.agent.state.Status;
import dev.loam.agent.state.TerraformState;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.StartCache;
import dev.loam.monitoring.ListenOption;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.StoredObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that bring a configuration, its providers and a state file together. */
final class ConvergeCommands {
  private ConvergeCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Plan(invocation),
        new Apply(invocation),
        new Run(invocation),
        new Destroy(invocation),
        new Import(invocation));
  }

  private abstract static class Converging extends AgentCommand.OnState {
    @Mixin private ConfigOptions options;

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

    Job job(Listener listener, Duration poll, Duration removalDelay, int maxRemovals) {
      if (parallelism < 1 || poll.isZero()) {
        throw Failure.of("Invalid option", "--parallelism and --poll must be more than zero.");
      }
      return new Job(
          options.inputs(invocation),
          options.providers(invocation),
          stateFile,
          new Settings(parallelism, poll, removalDelay, maxRemovals, drain),
          listener);
    }

    Job job(Listener listener) {
      return job(
          listener,
          Settings.DEFAULT.poll(),
          Settings.DEFAULT.removalDelay(),
          Settings.DEFAULT.maxRemovals());
    }

    ProgressPrinter progress(Printer printer, Mode mode) {
      return new ProgressPrinter(
          printer, mode, new NextSteps(invocation, stateFile, options.arguments()));
    }

    int once(Printer printer, Mode mode, boolean destroy) throws InterruptedException {
      Job job = job(new Listener() {});
      Prompt prompt = new Prompt(invocation, stateFile);
      while (true) {
        ProgressPrinter progress = progress(printer, mode);
        Map<String, Status> statuses =
            job.reportingTo(progress).once(mode, destroy, invocation.stop());
        int status = progress.finish(statuses);
        if (status != 1) {
          StartCache.markTypical();
        }
        if (mode == Mode.PLAN || json || !prompt.approves(statuses)) {
          return status;
        }
      }
    }
  }

  @Command(
      name = "plan",
      description =
          "Show what apply would do. Exits 0 with no changes, 2 with changes, 1 on error.")
  private static final class Plan extends Converging {
    @Option(names = "--destroy", description = "Show what destroy would do.")
    private boolean destroy;

    Plan(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return once(printer, Mode.PLAN, destroy);
    }
  }

  @Command(
      name = "apply",
      description = "Converge once. Exits 0, or 1 if anything did not converge.")
  private static final class Apply extends Converging {
    Apply(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return once(printer, Mode.APPLY, false);
    }
  }

  @Command(name = "destroy", description = "Remove every resource in the state.")
  private static final class Destroy extends Converging {
    Destroy(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return once(printer, Mode.APPLY, true);
    }
  }

  @Command(
      name = "run",
      description = "Keep converging until stopped, and reload the configuration when it changes.")
  private static final class Run extends Converging {
    @Mixin private ListenOption listen;

    @Option(
        names = "--poll",
        paramLabel = "DURATION",
        description = "How often to check a resource that does not say. Default: 1m.")
    private Duration poll = Settings.DEFAULT.poll();

    @Option(
        names = "--removal-delay",
        paramLabel = "DURATION",
        description = "How long a removal or a replacement waits. Default: 15s.")
    private Duration removalDelay = Settings.DEFAULT.removalDelay();

    @Option(
        names = "--max-removals",
        paramLabel = "N",
        description =
            "How many of those may go at once without approval. Default: ${DEFAULT-VALUE}.")
    private int maxRemovals = Settings.DEFAULT.maxRemovals();

    Run(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      ProgressPrinter progress = progress(printer, Mode.RUN);
      try (Monitor monitor = listen.open()) {
        job(progress, poll, removalDelay, maxRemovals)
            .run(monitor, invocation.stop(), () -> progress.notice("Running."));
      }
      progress.notice("Stopped.");
      return 0;
    }
  }

  @Command(
      name = "import",
      description = "Take over an existing object as a resource of the configuration.")
  private static final class Import extends Converging {
    @Parameters(
        index = "1..2",
        arity = "0..2",
        paramLabel = "ADDRESS ID",
        hideParamSyntax = true,
        description = "A resource, such as postgres_role.app, and its object's import id.")
    private List<String> addressAndId = new ArrayList<>();

    @Option(
        names = "--tfstate",
        paramLabel = "FILE",
        description = "Take over every object of a Terraform state instead.")
    private @Nullable Path tfstate;

    Import(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      ProgressPrinter progress = progress(printer, Mode.APPLY);
      if (addressAndId.size() != (tfstate == null ? 2 : 0)) {
        throw Failure.of("Nothing imported", "Give either an address and an id, or --tfstate.");
      }
      if (tfstate == null) {
        job(progress).adopt(importer -> importer.adopt(addressAndId.get(0), addressAndId.get(1)));
        progress.imported(addressAndId.get(0));
      } else {
        Map<String, StoredObject> objects = TerraformState.read(tfstate);
        List<String> left = new ArrayList<>();
        job(progress).adopt(importer -> left.addAll(importer.adopt(objects)));
        if (!left.isEmpty()) {
          progress.warning(
              "Not imported, since the agent has an object for each already, or a create to"
                  + " resolve: "
                  + String.join(", ", left)
                  + ". If Terraform's is another object, nothing will manage it.");
        }
        progress.notice(
            "The agent took over "
                + (objects.size() - left.size())
                + " of "
                + objects.size()
                + " objects. Stop applying that Terraform state.");
      }
      return 0;
    }
  }
}
