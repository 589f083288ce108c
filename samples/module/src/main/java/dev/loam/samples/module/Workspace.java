package dev.loam.samples.module;

import dev.loam.api.Context;
import dev.loam.api.Document;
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
          Secret<Map<String, String>> sensitiveOutputs) {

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
                                  : output.getValue().toString()))));
    }
  }

  private final Installation installation;

  Workspace(Installation installation) {
    this.installation = installation;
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
    return apply(prior.status().id(), spec, Optional.of(prior.status()), context);
  }

  private Status apply(String id, Spec spec, Optional<Status> prior, Context context)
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
        new Changes(cli.showPlan()).check(spec.vars());
      } catch (ProviderException | InterruptedException e) {
        throw new RejectedException("Nothing was changed", e);
      }
      // From here on the state may hold what only these arguments can read or destroy.
      State<Spec, Status> begun = State.of(spec, prior.orElse(Status.of(id, before)));
      if (prior.isPresent() || custody.kept) {
        applySaving(cli, custody, () -> context.checkpoint(begun));
      } else {
        try {
          cli.applyPlan(custody.options());
        } catch (ProviderException | InterruptedException e) {
          // A checkpoint taints it, so that its backend's state is destroyed. That may be
          // another's.
          if (e instanceof RejectedException || adopts) {
            throw new RejectedException("The backend has the state, so this is safe to repeat", e);
          }
          context.checkpoint(begun);
          throw e;
        }
        if (!adopts) {
          context.checkpoint(begun);
        }
      }
      return Status.of(id, custody.record());
    }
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
    try (Cli cli = new Cli(installation, last.status().id(), last.spec(), context)) {
      Custody custody = new Custody(cli, context);
      if (custody.isMoving()) {
        return Optional.of(last.drifted("its state has yet to move to its backend"));
      }
      State<Spec, Status> now = last.withStatus(Status.of(last.status().id(), custody.record()));
      return Optional.of(
          cli.plan(custody.options()) ? now.drifted(new Changes(cli.showPlan()).summary()) : now);
    } catch (ProviderException e) {
      // The stored arguments may no longer fit an edited directory. An error here would keep the
      // new ones from ever being applied.
      return Optional.of(last.drifted("it cannot be checked. " + e.getMessage()));
    }
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws Exception {
    Path home;
    try (Cli cli = new Cli(installation, last.status().id(), last.spec(), context)) {
      home = cli.home;
      Custody custody = new Custody(cli, context);
      custody.handOver();
      cli.plan(Stream.concat(Stream.of("-destroy"), custody.options().stream()).toList());
      cli.applyPlan(custody.options());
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
