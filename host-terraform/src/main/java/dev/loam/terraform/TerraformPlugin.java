package dev.loam.terraform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.PluginHost;
import dev.loam.launcher.ProcessLog;
import dev.loam.launcher.Signals;
import dev.loam.launcher.StandardOutput;
import dev.loam.wire.Handshake;
import java.io.File;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.event.Level;

/**
 * The plugin process that Terraform launches: its log, its signals, and the ways in which it ends.
 */
public final class TerraformPlugin implements PluginHost {
  @Override
  public boolean isLaunch(Map<String, String> environment) {
    return Handshake.COOKIE.equals(environment.get(Handshake.COOKIE_VARIABLE));
  }

  @Override
  public int serve(Path jars, Map<String, String> environment) {

    LaunchKeys identities = new LaunchKeys();
    String level =
        environment.getOrDefault("TF_LOG_PROVIDER", environment.getOrDefault("TF_LOG", ""));
    // Terraform takes any other word, such as JSON, to mean TRACE.
    ProcessLog.install(
        TerraformPlugin::logLine,
        level.isEmpty() || level.equalsIgnoreCase("off")
            ? Level.ERROR
            : ProcessLog.level(level, Level.TRACE));
    // Ctrl-C reaches the whole process group. Terraform then asks for a stop, and waits for state.
    Signals.on("INT", () -> {});
    // A CI runner signals the whole group too, and ending at once would lose the state of a create.
    Cancellation terminated = new Cancellation();
    Signals.on("TERM", terminated::cancel);
    if (File.separatorChar == '/') {
      Signals.on("HUP", terminated::cancel);
    }
    Launch.Terms terms =
        new Launch.Terms(
            new PackagedProvider(jars),
            identities,
            environment,
            terminated,
            new ParentProcess(Long.getLong("loam.parent")));

    String place = System.getProperty("loam.place");
    if (place != null) {
      new SharedJvm(Path.of(place), terms).serve(TerraformPlugin::haltSoon);
      return 0;
    }
    Launch launch = new Launch(terms, environment.getOrDefault(Handshake.CERTIFICATE_VARIABLE, ""));
    try (PrintStream out = new PrintStream(StandardOutput.open(), true, UTF_8)) {
      out.println(launch.start());
    }
    launch.await(() -> true);
    haltSoon();
    return launch.end() ? 0 : 1;
  }

  /**
   * A client's close method or a library's shutdown hook may hang, and must not leave an orphan.
   */
  private static void haltSoon() {
    CompletableFuture.delayedExecutor(
            Launch.TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(0));
  }

  private static String logLine(Level level, String logger, String message) {
    // Terraform reads a line as plain text unless its time has exactly six fractional digits.
    String now =
        DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", Locale.ROOT)
            .format(OffsetDateTime.now(ZoneOffset.UTC));
    return new JsonObject()
        .put("@level", level.name().toLowerCase(Locale.ROOT))
        .put("@message", message)
        .put("@timestamp", now)
        .put("logger", logger)
        .toString();
  }
}
