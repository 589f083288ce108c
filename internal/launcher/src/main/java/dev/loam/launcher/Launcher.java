package dev.loam.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The main class of the {@code loam} command and of every packaged provider. */
public final class Launcher {
  private static @Nullable ProviderJars bundle;

  private Launcher() {}

  /**
   * Serves the bundled provider if a plugin host's program launched this, and else runs a command.
   */
  public static void main(String[] arguments) {
    StartCache.holdJars();
    Map<String, String> environment = System.getenv();
    // Neither of these classes is loaded where its variables are unset.
    if (anySet(environment, "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy")) {
      EnvironmentProxies.install(environment);
    }
    if (anySet(environment, "SSL_CERT_FILE", "SSL_CERT_DIR")) {
      EnvironmentTrust.install(environment);
    }
    String jars = System.getProperty("loam.provider");
    if (jars != null && arguments.length == 0) {
      for (PluginHost host : ServiceLoader.load(PluginHost.class)) {
        if (host.isLaunch(environment)) {
          exit(host.serve(Path.of(jars), environment));
        }
      }
    }
    ProcessLog.install(ProcessLog.TEXT, environment.getOrDefault("LOAM_LOG", ""));

    Cancellation stop = new Cancellation();
    for (String signal : List.of("INT", "TERM")) {
      Signals.on(
          signal,
          () -> {
            if (stop.isCancelled()) {
              Runtime.getRuntime().halt(1);
            }
            stop.cancel();
          });
    }
    if (File.separatorChar == '/') {
      // A terminal that closes may send several, and none of them means "at once".
      Signals.on("HUP", stop::cancel);
    }
    Thread.setDefaultUncaughtExceptionHandler(Launcher::uncaught);
    exit(
        Commands.run(
            new Invocation(
                System.getProperty("loam.program", "loam"),
                Launcher::bundled,
                environment,
                writer(StandardOutput.open()),
                writer(new FileOutputStream(FileDescriptor.err)),
                stop,
                terminal()),
            arguments));
  }

  private static boolean anySet(Map<String, String> environment, String... names) {
    for (String name : names) {
      if (!environment.getOrDefault(name, "").isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** A thread that ran out of memory has left its work undone, and others may wait for it. */
  private static void uncaught(Thread thread, Throwable thrown) {
    Failure.ifOutOfMemory(thrown)
        .ifPresent(
            failure -> {
              writer(new FileOutputStream(FileDescriptor.err))
                  .println("Error: " + failure.getMessage());
              Runtime.getRuntime().halt(1);
            });
    LoggerFactory.getLogger(Launcher.class).error("Thread {} failed", thread.getName(), thrown);
  }

  @SuppressWarnings(
      "SystemConsoleNull") // The script picks the console that is null without a terminal.
  private static Optional<BufferedReader> terminal() {
    return System.console() == null || Boolean.getBoolean("loam.stdinIsRedirected")
        ? Optional.empty()
        : Optional.of(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
  }

  private static synchronized List<ProviderSource> bundled() {
    String directory = System.getProperty("loam.provider");
    if (bundle == null && directory != null) {
      bundle = ProviderJars.at(Path.of(directory));
    }
    return bundle == null ? List.of() : bundle.providers();
  }

  private static void exit(int status) {
    StartCache.finish();
    System.exit(status);
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(stream, true, UTF_8);
  }
}
