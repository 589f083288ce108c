package dev.loam.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.redaction.Redactor;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.slf4j.event.Level;

/**
 * Takes over logging in a process that Loam launched, so that every line is redacted and in one
 * format.
 */
public final class ProcessLog {
  /** Turns a redacted message into a line. */
  public interface Format {
    /** Returns the line, without its end. */
    String line(Level level, String logger, String message);
  }

  /** The format for people. */
  static final Format TEXT =
      (level, logger, message) ->
          Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + level + " " + message;

  private static final PrintStream ERROR_STREAM =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  private static final List<String> RUNTIME_LIBRARIES =
      List.of("io.grpc.", "io.fabric8.", "io.perfmark.", "jdk.", "sun.", "java.");

  /**
   * The first warns at each start that Loam's own kinds are of an alpha version. The second logs
   * stack traces for a failure that Loam reports in a line.
   */
  private static final Set<String> MUTED =
      Set.of(
          "io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils",
          "org.sqlite.SQLiteJDBCLoader");

  private static volatile Format format = TEXT;
  private static volatile Level threshold = Level.INFO;

  private static volatile Supplier<@Nullable PrintStream> diversion = () -> null;

  private ProcessLog() {}

  /**
   * Sends each line to the stream that {@code streams} then gives, or to standard error when it
   * gives null.
   */
  public static void divert(Supplier<@Nullable PrintStream> streams) {
    diversion = streams;
  }

  /**
   * Sends SLF4J, java.util.logging, {@code System.out} and {@code System.err} to standard error.
   * Call it first.
   */
  public static void install(Format lines, Level lowest) {
    format = lines;
    threshold = lowest;
    // A property, not a service file, so that an application that embeds Loam keeps its own
    // backend.
    System.setProperty("slf4j.provider", Slf4jBackend.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    java.util.logging.Logger.getLogger("")
        .setLevel(
            isEnabled(Level.DEBUG, "")
                ? java.util.logging.Level.FINE
                : java.util.logging.Level.INFO);
    System.setOut(new PrintStream(new Lines("stdout"), true, UTF_8));
    System.setErr(new PrintStream(new Lines("stderr"), true, UTF_8));
  }

  /** Returns the level with this name in any case, or {@code fallback}. */
  public static Level level(@Nullable String name, Level fallback) {
    return Arrays.stream(Level.values())
        .filter(level -> level.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(fallback);
  }

  static boolean isEnabled(Level level, String logger) {
    // At lower levels these dump requests, whose secrets no redactor has been told of yet.
    return level.toInt() >= threshold.toInt()
        && !MUTED.contains(logger)
        && (level.toInt() >= Level.INFO.toInt()
            || RUNTIME_LIBRARIES.stream().noneMatch(logger::startsWith));
  }

  static void write(Level level, String logger, String message) {
    if (isEnabled(level, logger)) {
      Objects.requireNonNullElse(diversion.get(), ERROR_STREAM)
          .println(format.line(level, logger, Redactor.redactAll(message)));
    }
  }

  /** Logs each line that is printed to it. */
  private static final class Lines extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final String name;

    Lines(String name) {
      this.name = name;
    }

    @Override
    public void write(int b) {
      if (b == '\n') {
        ProcessLog.write(Level.INFO, name, line.toString(UTF_8).stripTrailing());
        line.reset();
      } else {
        line.write(b);
      }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int i = 0; i < length; i++) {
        write(bytes[offset + i]);
      }
    }
  }
}
