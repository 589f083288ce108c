package dev.loam.it.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Provider;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.launcher.Commands;
import dev.loam.launcher.Invocation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One of Loam's commands, running in the test's own JVM. Closing it stops it as SIGTERM would. */
public final class InJvm implements AutoCloseable {
  private final StringWriter output = new StringWriter();
  private final Cancellation stop = new Cancellation();
  private final CompletableFuture<Integer> status;

  public InJvm(
      List<ProviderSource> providers, Map<String, String> environment, Object... arguments) {
    PrintWriter writer = new PrintWriter(output, true);
    Invocation invocation =
        new Invocation("loam", () -> providers, environment, writer, writer, stop);
    status =
        CompletableFuture.supplyAsync(
            () -> Commands.run(invocation, Run.flatten(arguments).toArray(String[]::new)),
            task -> new Thread(task).start());
  }

  public static List<ProviderSource> of(Provider... providers) {
    return Arrays.stream(providers)
        .<ProviderSource>map(provider -> new ProviderDefinition(provider, ""))
        .toList();
  }

  /** Waits for the command to end with a status, and returns what it printed. */
  public String expect(int expected) {
    assertThat(status.orTimeout(3, TimeUnit.MINUTES).join()).as(this::output).isEqualTo(expected);
    return output();
  }

  /** Waits for the command to end in any way, and returns what it printed. */
  public String awaitEnd() {
    status.orTimeout(3, TimeUnit.MINUTES).join();
    return output();
  }

  public String output() {
    return output.toString();
  }

  public InJvm awaitOutput(String text) {
    Waits.until(() -> assertThat(output()).contains(text));
    return this;
  }

  @Override
  public void close() {
    stop.cancel();
    expect(0);
  }
}
