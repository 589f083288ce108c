package dev.loam.samples.shell;

import dev.loam.api.Context;
import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An object that scripts make, read, change and delete. */
@Description(
    "An object that scripts manage. Whoever can configure it can run code where the provider runs.")
final class Script implements Updatable<Script.Spec, Script.Status> {
  /**
   * What read printed after the last write, where that is not the output. It is empty if read
   * printed nothing.
   */
  private static final String READ_BACK = "read_back";

  /** Stands there until a read has found the object. */
  private static final String NOT_YET = "?";

  /** What read usually prints before its JSON. With nothing after it, the object is gone. */
  private static final String CHATTER = "chatter";

  private static final List<String> INPUTS =
      List.of("environment", "sensitive_environment", "working_directory", "dirty");

  record Commands(
      @Description("Makes the object. A JSON object that ends what it prints is the output.")
          String create,
      @Description("Prints the object as JSON or plain text, or nothing if it is gone.")
          @Default("")
          String read,
      @Description("Changes the object. It also gets each variable's last value as `OLD_NAME`.")
          @Default("")
          String update,
      @Description("Removes the object, and succeeds if it is gone.") String delete) {}

  record Spec(
      @Description("The scripts. All but `create` get the last output as JSON on standard input.")
          @Block
          @Size(min = 1, max = 1)
          List<Commands> lifecycleCommands,
      @Description("Variables for the scripts. A change runs `update`, or replaces without one.")
          Map<String, Optional<String>> environment,
      @Description("The same, for secrets.")
          Secret<Map<String, Optional<String>>> sensitiveEnvironment,
      @Description("In place of the provider's.") List<String> interpreter,
      @Description("Where the scripts run. A change counts as one to a variable does.")
          @Default(".")
          Path workingDirectory,
      @Description("Anything whose change should replace the object.") @Replaces
          Map<String, Optional<String>> triggers,
      @Description("Whether the output is secret.") @Default("false") boolean sensitive,
      @Description(
              "A refresh sets this when it finds drift. Ignore changes to it to let drift stay.")
          @Default("false")
          boolean dirty)
      implements Setup {

    Commands scripts() {
      return lifecycleCommands.get(0);
    }

    Spec withDirty(boolean isDirty) {
      return new Spec(
          lifecycleCommands,
          environment,
          sensitiveEnvironment,
          interpreter,
          workingDirectory,
          triggers,
          sensitive,
          isDirty);
    }

    List<Object> inputs() {
      return List.of(environment, sensitiveEnvironment, workingDirectory);
    }
  }

  record Status(
      @Stable String id,
      @Description("What was last applied. Plain text from `read` is under `stdout`.")
          Map<String, String> output,
      @Description("The members that have a secret variable in them, or all if `sensitive` is set.")
          Secret<Map<String, String>> sensitiveOutput,
      @Description("How what `read` prints differs from what was last applied.")
          Optional<String> drift,
      @Description("Always null, since a failed read is an error.") @Stable
          Optional<String> readError) {

    Map<String, String> whole() {
      Map<String, String> whole = new HashMap<>(output);
      whole.putAll(sensitiveOutput.reveal());
      return whole;
    }
  }

  private final Shell shell;

  Script(Shell shell) {
    this.shell = shell;
  }

  static void plan(Plan<Spec, Status, Shell> plan) {
    if (plan.prior().isEmpty() || plan.isDestroy()) {
      return;
    }
    Value blocks = plan.planned("lifecycle_commands");
    Value scripts = blocks.hasElements() ? blocks.elements().get(0) : Value.unknown(Type.DYNAMIC);
    State<Spec, Status> prior = plan.prior().get();
    boolean sameRead = scripts.get("read").equals(Value.of(prior.spec().scripts().read()));
    if (scripts.get("update").equals(Value.of(""))) {
      INPUTS.stream().filter(input -> sameRead || !input.equals("dirty")).forEach(plan::replaceOn);
    }
    if (sameRead
        && INPUTS.stream().noneMatch(plan::changes)
        && !plan.changes("triggers")
        && !plan.changes("sensitive")
        && plan.changes("output")) {
      // No script will run, so what refers to the output need not change.
      plan.set("output", Value.fromJava(prior.status().output()));
      plan.set("sensitive_output", Value.fromJava(prior.status().sensitiveOutput().reveal()));
    }
  }

  @Override
  public Status create(Spec spec, Context context) throws InterruptedException {
    String printed =
        shell.run("create", spec.scripts().create(), spec, shell.variables(spec), "", context);
    Optional<Map<String, String>> output = Output.json(printed);
    String id = context.idempotencyKey();
    context.checkpoint(
        status(id, spec, output.orElse(Map.of()), Optional.empty(), Optional.empty()));
    return settle(id, spec, output, Optional.empty(), context);
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context)
      throws InterruptedException {
    String id = prior.status().id();
    Map<String, String> previous = prior.status().whole();
    boolean sameRead = spec.scripts().read().equals(prior.spec().scripts().read());
    // Drift that the old read has reported may be that script's own fault.
    if (spec.scripts().update().isEmpty()
        || (spec.inputs().equals(prior.spec().inputs())
            && (!sameRead || spec.dirty() == prior.spec().dirty()))) {
      return sameRead || (prior.spec().dirty() && stillDiffers(spec, previous, context))
          ? status(id, spec, previous, Optional.empty(), Optional.of(prior))
          : settle(id, spec, Optional.empty(), Optional.of(prior), context);
    }
    Map<String, String> variables = new HashMap<>();
    shell.variables(prior.spec()).forEach((name, value) -> variables.put("OLD_" + name, value));
    variables.putAll(shell.variables(spec));
    String printed =
        shell.run(
            "update", spec.scripts().update(), spec, variables, Output.print(previous), context);
    return settle(id, spec, Output.json(printed), Optional.of(prior), context);
  }

  /** Returns whether a new read confirms drift, which the next refresh must then report. */
  private boolean stillDiffers(Spec spec, Map<String, String> applied, Context context)
      throws InterruptedException {
    return !spec.scripts().read().isEmpty()
        && look(spec, applied, context).stream()
            .flatMap(found -> found.entrySet().stream())
            .anyMatch(
                member ->
                    !applied
                        .getOrDefault(member.getKey(), member.getValue())
                        .equals(member.getValue()));
  }

  /** What has been hidden stays so, though the secret in it may have been rotated since. */
  private Status status(
      String id,
      Spec spec,
      Map<String, String> output,
      Optional<String> drift,
      Optional<State<Spec, Status>> last) {
    List<String> secrets = new ArrayList<>(shell.secrets(spec));
    last.filter(state -> !state.spec().sensitive())
        .ifPresent(state -> secrets.addAll(state.status().sensitiveOutput().reveal().values()));
    last.ifPresent(state -> secrets.addAll(shell.secrets(state.spec())));
    return new Status(
        id,
        spec.sensitive() ? Map.of() : Output.withSecrets(output, secrets, false),
        Secret.of(spec.sensitive() ? output : Output.withSecrets(output, secrets, true)),
        drift,
        Optional.empty());
  }

  /** Reads the object after a write, to learn what later reads should print. */
  private Status settle(
      String id,
      Spec spec,
      Optional<Map<String, String>> printed,
      Optional<State<Spec, Status>> prior,
      Context context)
      throws InterruptedException {
    Map<String, String> previous = prior.map(state -> state.status().whole()).orElse(Map.of());
    context.privateState().put(READ_BACK, NOT_YET);
    Map<String, String> output = printed.orElse(previous);
    try {
      if (!spec.scripts().read().isEmpty()) {
        Optional<Map<String, String>> found = look(spec, output, context);
        // Text must not take the place of JSON, whose id the other scripts may need.
        output =
            printed
                .or(
                    () ->
                        found.filter(
                            now ->
                                !Output.isText(now)
                                    || previous.isEmpty()
                                    || Output.isText(previous)))
                .orElse(previous);
        if (found.isPresent() || printed.isEmpty()) {
          expect(found, output, context);
        }
      }
    } catch (ProviderException e) {
      if (printed.isEmpty()) {
        throw e;
      }
      context.warn("The change worked, but the next refresh may not. " + e.getMessage());
    }
    return status(id, spec, output, Optional.empty(), prior);
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws InterruptedException {
    Spec spec = last.spec();
    Map<String, String> output = last.status().whole();
    Optional<String> drift = Optional.empty();
    if (!spec.scripts().read().isEmpty() && !shell.settings.skipRead()) {
      Optional<Map<String, String>> found = look(spec, output, context);
      if (NOT_YET.equals(context.privateState().get(READ_BACK))) {
        if (found.isEmpty()) {
          return Optional.empty();
        }
        expect(found, output, context);
      }
      Optional<Map<String, String>> applied =
          Optional.ofNullable(context.privateState().get(READ_BACK))
              .map(Output::found)
              .orElse(Optional.of(output));
      if (found.isEmpty() && applied.isPresent()) {
        return Optional.empty();
      }
      drift =
          found
              .filter(now -> !now.equals(output) && !found.equals(applied))
              .map(
                  now ->
                      spec.sensitive()
                          ? "the sensitive output has changed"
                          : Output.difference(
                              applied.orElse(Map.of()),
                              now,
                              Stream.concat(
                                      shell.secrets(spec).stream(),
                                      last.status().sensitiveOutput().reveal().values().stream())
                                  .toList()));
    }
    return Optional.of(
        State.of(
            spec.withDirty(drift.isPresent()),
            status(last.status().id(), spec, output, drift, Optional.of(last))));
  }

  private Optional<Map<String, String>> look(Spec spec, Map<String, String> output, Context context)
      throws InterruptedException {
    String printed =
        shell.run(
            "read",
            spec.scripts().read(),
            spec,
            shell.variables(spec),
            Output.print(output),
            context);
    Output.chatter(printed)
        .filter(text -> !text.isEmpty())
        .ifPresent(text -> context.privateState().put(CHATTER, text));
    return printed.strip().equals(context.privateState().get(CHATTER))
        ? Optional.empty()
        : Output.found(printed, output);
  }

  /** Notes what later reads should print. */
  private static void expect(
      Optional<Map<String, String>> found, Map<String, String> output, Context context) {
    if (found.equals(Optional.of(output))) {
      context.privateState().remove(READ_BACK);
    } else {
      context.privateState().put(READ_BACK, found.map(Output::print).orElse(""));
    }
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws InterruptedException {
    shell.run(
        "delete",
        last.spec().scripts().delete(),
        last.spec(),
        shell.variables(last.spec()),
        Output.print(last.status().whole()),
        context);
  }
}
