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
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  /** The format for people, to whom the names of Loam's own classes would say nothing. */
  static final Format TEXT =
      (level, logger, message) ->
          Instant.now().truncatedTo(ChronoUnit.SECONDS)
              + " "
              + level
              + " "
              + (isLoams(logger) ? "" : logger + ": ")
              + message;

  private static final PrintStream ERROR_STREAM =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  private static final Set<String> PROVIDERS_PACKAGES = ConcurrentHashMap.newKeySet();

  private static volatile Format format = TEXT;
  private static volatile LogLevels levels = new LogLevels("");

  private static volatile Supplier<@Nullable PrintStream> diversion = () -> null;

  private ProcessLog() {}

  /**
   * Sends each line to the stream that {@code streams} then gives, or to standard error when it
   * gives null.
   */
  public static void divert(Supplier<@Nullable PrintStream> streams) {
    diversion = streams;
  }

  /** Installs the log at a host's own level, with the levels by logger that LOAM_LOG gives. */
  public static void install(Format lines, Level lowest) {
    install(lines, System.getenv().getOrDefault("LOAM_LOG", "") + "," + lowest);
  }

  /**
   * Sends SLF4J, java.util.logging, {@code System.out} and {@code System.err} to standard error.
   * Call it first.
   */
  static void install(Format lines, String setting) {
    format = lines;
    levels = new LogLevels(setting);
    // A property, not a service file, so that an application that embeds Loam keeps its own
    // backend.
    System.setProperty("slf4j.provider", Slf4jBackend.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    java.util.logging.Logger.getLogger("")
        .setLevel(
            levels.anyBelowInfo() ? java.util.logging.Level.FINE : java.util.logging.Level.INFO);
    System.setOut(new PrintStream(new Lines("stdout"), true, UTF_8));
    System.setErr(new PrintStream(new Lines("stderr"), true, UTF_8));
    for (String entry : levels.mistakes()) {
      write(
          Level.WARN,
          ProcessLog.class.getName(),
          "LOAM_LOG: \""
              + entry
              + "\" is ignored. Write LEVEL or LOGGER=LEVEL, with off, error, warn, info, debug or"
              + " trace.");
    }
  }

  /** Says that the loggers in some packages are a provider's own, and not a library's. */
  static void addProviderPackages(Collection<String> packages) {
    PROVIDERS_PACKAGES.addAll(packages);
  }

  /** Returns the level with this name in any case, or {@code fallback}. */
  public static Level level(@Nullable String name, Level fallback) {
    return Arrays.stream(Level.values())
        .filter(level -> level.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(fallback);
  }

  static boolean isEnabled(Level level, String logger) {
    String owner = LogLevels.parent(logger);
    // A name with no package may be anyone's, so only its lines below INFO count as a library's.
    boolean own =
        owner.isEmpty()
            ? logger.equals("provider") || level.toInt() >= Level.INFO.toInt()
            : isLoams(logger);
    boolean ofLibrary = !own && !PROVIDERS_PACKAGES.contains(owner);
    return levels.allow(level, logger, ofLibrary);
  }

  private static boolean isLoams(String logger) {
    return logger.startsWith("dev.loam.") && !PROVIDERS_PACKAGES.contains(LogLevels.parent(logger));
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
