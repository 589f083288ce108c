package dev.loam.launcher;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.slf4j.event.Level;

/** Decides which loggers are heard, from a setting such as {@code debug,org.apache.kafka=warn}. */
final class LogLevels {
  private static final Map<String, Integer> THRESHOLDS =
      Map.of(
          "trace", Level.TRACE.toInt(),
          "debug", Level.DEBUG.toInt(),
          "info", Level.INFO.toInt(),
          "warn", Level.WARN.toInt(),
          "error", Level.ERROR.toInt(),
          "off", Integer.MAX_VALUE);

  /** Below INFO these dump requests, whose secrets no redactor has been told of yet. */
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

  private final Map<String, Integer> byLogger = new HashMap<>();
  private final List<String> mistakes = new ArrayList<>();
  private int general = Level.INFO.toInt();

  LogLevels(String setting) {
    for (String entry : setting.split(",", -1)) {
      int equals = entry.indexOf('=');
      Integer threshold =
          THRESHOLDS.get(entry.substring(equals + 1).strip().toLowerCase(Locale.ROOT));
      if (threshold != null && equals < 0) {
        general = threshold;
      } else if (threshold != null && equals > 0) {
        byLogger.put(entry.substring(0, equals).strip(), threshold);
      } else if (!entry.isBlank()) {
        mistakes.add(entry.strip());
      }
    }
  }

  /** Returns the entries that could not be read. */
  List<String> mistakes() {
    return mistakes;
  }

  boolean anyBelowInfo() {
    return general < Level.INFO.toInt()
        || byLogger.values().stream().anyMatch(threshold -> threshold < Level.INFO.toInt());
  }

  boolean allow(Level level, String logger, boolean ofLibrary) {
    return level.toInt() >= threshold(logger, ofLibrary)
        && !MUTED.contains(logger)
        && (level.toInt() >= Level.INFO.toInt()
            || RUNTIME_LIBRARIES.stream().noneMatch(logger::startsWith));
  }

  private int threshold(String logger, boolean ofLibrary) {
    for (String name = logger; !byLogger.isEmpty() && !name.isEmpty(); name = parent(name)) {
      Integer threshold = byLogger.get(name);
      if (threshold != null) {
        return threshold;
      }
    }
    if (!ofLibrary) {
      return general;
    }
    // Below INFO a library may dump requests, with secrets that no redactor has been told of.
    return Math.max(general, (general < Level.INFO.toInt() ? Level.INFO : Level.WARN).toInt());
  }

  /** Returns a name up to its last dot, which for a class is its package. */
  static String parent(String logger) {
    return logger.substring(0, Math.max(0, logger.lastIndexOf('.')));
  }
}
