package dev.loam.samples.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Secret;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Size;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The data source. */
@Description("What a script prints. Whoever can configure it can run code where the provider runs.")
final class Lookup implements DataSource<Lookup.Spec, Lookup.Status> {
  record Commands(@Description("Prints a JSON object, or plain text.") String read) {}

  record Spec(
      @Description("The script.") @Block @Size(min = 1, max = 1) List<Commands> lifecycleCommands,
      @Description("Variables for the script.") Map<String, Optional<String>> environment,
      @Description("The same, for secrets.")
          Secret<Map<String, Optional<String>>> sensitiveEnvironment,
      @Description("In place of the provider's.") List<String> interpreter,
      @Description("Where the script runs.") @Default(".") Path workingDirectory,
      @Description("Whether the output is secret.") @Default("false") boolean sensitive)
      implements Setup {}

  record Status(
      String id,
      @Description("What it printed. Plain text is under `stdout`.") Map<String, String> output,
      @Description("The members that have a secret variable in them, or all if `sensitive` is set.")
          Secret<Map<String, String>> sensitiveOutput) {}

  private final Shell shell;

  Lookup(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Status read(Spec spec, Context context) throws InterruptedException {
    String script = spec.lifecycleCommands().get(0).read();
    Map<String, String> output =
        Output.found(shell.run("read", script, spec, shell.variables(spec), "{}", context))
            .orElse(Map.of());
    // The same on every read, so that what refers to it does not keep changing.
    String id = UUID.nameUUIDFromBytes(script.getBytes(UTF_8)).toString();
    return new Status(
        id,
        spec.sensitive() ? Map.of() : Output.withSecrets(output, shell.secrets(spec), false),
        Secret.of(
            spec.sensitive() ? output : Output.withSecrets(output, shell.secrets(spec), true)));
  }
}
