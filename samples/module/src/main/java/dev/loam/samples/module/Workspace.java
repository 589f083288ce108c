package dev.loam.samples.module;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.api.model.Stable;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One module with its variables and its state. */
@Description(
    "A Terraform module that is kept applied. Whoever can configure it can run code where the"
        + " provider runs.")
final class Workspace implements Updatable<Workspace.Spec, Workspace.Status> {
  @ExactlyOneOf({"module", "directory"})
  record Spec(
      @Description("The text of the module.") Optional<String> module,
      @Description("The directory of the module. An edit to its files shows as drift.")
          Optional<Path> directory,
      @Description("The module's variables.") Document vars,
      @Description("Whether a new workspace may take over a state that its backend already holds.")
          @Default("false")
          boolean adoptState) {}

  record Status(
      @Stable String id,
      @Description("The outputs that are not sensitive, in their own types.") Value outputs,
      @Description("The sensitive outputs. One that is not a string is JSON text.")
          Secret<Map<String, String>> sensitiveOutputs,
      @Description(
              "What a first apply that failed has left behind, until it is finished or destroyed.")
          Secret<Map<String, String>> unfinished) {
    Status withUnfinished(Map<String, String> left) {
      return new Status(id, outputs, sensitiveOutputs, Secret.of(Map.copyOf(left)));
    }

    static Status of(String id, Snapshot state) {
      return new Status(
          id,
          state.outputs(false),
          Secret.of(
              state.outputs(true).entries().entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          Map.Entry::getKey,
                          output ->
                              output.getValue().toJava() instanceof String text
                                  ? text
                                  : output.getValue().toString()))),
          Secret.of(Map.of()));
    }
  }

  /** What the module's plan would destroy, as of the last read. */
  private static final String DESTROYS = "destroys";

  /** What an apply has imported, until one succeeds. */
  private static final String IMPORTED = "imported";

  private final Installation installation;

  Workspace(Installation installation) {
    this.installation = installation;
  }

  static void plan(Plan<Spec, Status, Installation> plan) {
    String doomed = plan.privateState().getOrDefault(DESTROYS, "");
    if (!doomed.isEmpty() && !plan.isDestroy()) {
      plan.destructiveOn(
          "outputs", "The module's plan destroys " + Changes.shown(doomed.lines().toList()) + ".");
    }
  }

  @Override
  public Status create(Spec spec, Context context) throws Exception {
    String id = context.idempotencyKey();
    try {
      return apply(id, spec, Optional.empty(), context);
    } catch (RejectedException nothingWasMade) {
      if (Files.notExists(installation.home(id).resolve("module").resolve(Custody.UNSAVED))) {
        remove(installation.home(id));
      }
      throw nothingWasMade;
    }
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) throws Exception {
    return apply(prior.status().id(), spec, Optional.of(prior), context);
  }

  private Status apply(String id, Spec spec, Optional<State<Spec, Status>> prior, Context context)
      throws Exception {
    try (Cli cli = new Cli(installation, id, spec, context)) {
      Custody custody;
      Snapshot before;
      boolean adopts;
      try {
        custody = new Custody(cli, context);
        custody.handOver();
        before = custody.current();
        adopts = prior.isEmpty() && before.hasResources();
        if (adopts && !spec.adoptState()) {
          throw new RejectedException(
              "the backend already holds a state. Give this workspace a backend of its own, or set"
                  + " adopt_state to take that one over");
        }
        cli.plan(custody.options());
        Changes changes = new Changes(cli.showPlan());
        changes.check(spec.vars());
        // An edit of the arguments asks for what follows from it. Otherwise only what the last read
        // has shown may go.
        if (prior.map(State::spec).equals(Optional.of(spec))
            && !lines(DESTROYS, context).containsAll(changes.destroyed())) {
          throw new RejectedException(
              "the module now destroys "
                  + Changes.shown(changes.destroyed())
                  + ", which was not in the plan");
        }
        context
            .privateState()
            .put(
                IMPORTED,
                Stream.concat(lines(IMPORTED, context).stream(), changes.imported().stream())
                    .distinct()
                    .collect(joining("\n")));
      } catch (ProviderException | InterruptedException e) {
        throw new RejectedException("Nothing was changed", e);
      }
      // From here on the state may hold what only these arguments can read or destroy.
      State<Spec, Status> begun =
          State.of(spec, prior.map(State::status).orElse(Status.of(id, before)));
      try {
        if (prior.isPresent() || custody.kept) {
          applySaving(cli, custody, () -> context.checkpoint(begun));
        } else {
          cli.applyPlan(custody.options());
          if (!adopts) {
            context.checkpoint(begun);
          }
        }
      } catch (ProviderException | InterruptedException e) {
        if (prior.isPresent()) {
          throw e;
        }
        // A checkpoint taints it, so that its backend's state is destroyed. That may be another's.
        if (!custody.kept && (e instanceof RejectedException || adopts)) {
          throw new RejectedException("The backend has the state, so this is safe to repeat", e);
        }
        // Terraform gives no private state to the delete that replaces a tainted object.
        context.checkpoint(begun.withStatus(begun.status().withUnfinished(context.privateState())));
        throw e;
      }
      context.privateState().keySet().removeAll(List.of(IMPORTED, DESTROYS));
      return Status.of(id, custody.record());
    }
  }

  private static List<String> lines(String key, Context context) {
    return context.privateState().getOrDefault(key, "").lines().toList();
  }

  /**
   * Applies the saved plan, with a checkpoint at the start, each time that the state changes, and
   * after a failure.
   */
  private static void applySaving(Cli cli, Custody custody, Runnable checkpoint) throws Exception {
    checkpoint.run();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    var unused =
        timer.scheduleWithFixedDelay(
            () -> {
              try {
                if (custody.keep()) {
                  checkpoint.run();
                }
              } catch (IOException e) {
                // The last copy below reports it.
              }
            },
            1,
            1,
            TimeUnit.SECONDS);
    try {
      cli.applyPlan(custody.options());
    } finally {
      timer.shutdown();
      Thread.interrupted();
      timer.awaitTermination(1, TimeUnit.MINUTES);
      custody.keep();
      checkpoint.run();
    }
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws Exception {
    context.privateState().remove(DESTROYS);
    try (Cli cli = new Cli(installation, last.status().id(), last.spec(), context)) {
      Custody custody = new Custody(cli, context);
      if (custody.isMoving()) {
        return Optional.of(last.drifted("its state has yet to move to its backend"));
      }
      State<Spec, Status> now =
          last.withStatus(
              Status.of(last.status().id(), custody.record())
                  .withUnfinished(last.status().unfinished().reveal()));
      if (!cli.plan(custody.options())) {
        return Optional.of(
            now.status().unfinished().reveal().isEmpty()
                ? now
                : now.drifted("its first apply did not finish"));
      }
      Changes changes = new Changes(cli.showPlan());
      if (!changes.destroyed().isEmpty()) {
        context.privateState().put(DESTROYS, String.join("\n", changes.destroyed()));
      }
      return Optional.of(now.drifted(changes.summary()));
    } catch (ProviderException e) {
      // The stored arguments may no longer fit an edited directory. An error here would keep the
      // new ones from ever being applied.
      return Optional.of(last.drifted("it cannot be checked. " + e.getMessage()));
    }
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws Exception {
    if (context.privateState().isEmpty()) {
      context.privateState().putAll(last.status().unfinished().reveal());
    }
    Path home;
    try (Cli cli = new Cli(installation, last.status().id(), last.spec(), context)) {
      home = cli.home;
      Custody custody = new Custody(cli, context);
      custody.handOver();
      // Terraform replaces a workspace whose first apply has failed, and what that imported was
      // there before.
      custody.forget(lines(IMPORTED, context));
      if (custody.current().hasResources()) {
        List<String> destroy =
            Stream.concat(Stream.of("-destroy"), custody.options().stream()).toList();
        try {
          cli.plan(destroy);
        } catch (ProviderException e) {
          // A data source whose subject has gone fails the refresh for ever.
          cli.plan(Stream.concat(Stream.of("-refresh=false"), destroy.stream()).toList());
        }
        cli.applyPlan(custody.options());
      }
    }
    remove(home);
  }

  private static void remove(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
