package dev.loam.engine.redaction;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.text.MessageFormat;
import java.util.ResourceBundle;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Takes secrets out of what is logged, for a process whose log Loam does not write itself. */
public final class RedactingLogger implements System.Logger {
  private final System.Logger log;
  private final UnaryOperator<String> redact;

  /** Wraps a logger. */
  public RedactingLogger(System.Logger log, UnaryOperator<String> redact) {
    this.log = log;
    this.redact = redact;
  }

  @Override
  public String getName() {
    return log.getName();
  }

  @Override
  public boolean isLoggable(Level level) {
    return log.isLoggable(level);
  }

  @Override
  public void log(
      Level level,
      @Nullable ResourceBundle bundle,
      @Nullable String message,
      @Nullable Throwable thrown) {
    if (isLoggable(level)) {
      StringWriter text = new StringWriter().append(localized(bundle, message));
      if (thrown != null) {
        thrown.printStackTrace(new PrintWriter(text.append('\n')));
      }
      log.log(level, redact.apply(text.toString().stripTrailing()));
    }
  }

  @Override
  public void log(
      Level level,
      @Nullable ResourceBundle bundle,
      @Nullable String format,
      @Nullable Object @Nullable ... parameters) {
    if (isLoggable(level)) {
      String pattern = localized(bundle, format);
      log.log(
          level,
          redact.apply(
              parameters == null || parameters.length == 0
                  ? pattern
                  : format(pattern, parameters)));
    }
  }

  /** A mistake in a log line must not fail an operation, which may have made something. */
  private static String format(String pattern, @Nullable Object[] parameters) {
    try {
      return MessageFormat.format(pattern, parameters);
    } catch (IllegalArgumentException e) {
      return pattern;
    }
  }

  private static String localized(@Nullable ResourceBundle bundle, @Nullable String key) {
    return bundle != null && key != null && bundle.containsKey(key)
        ? bundle.getString(key)
        : String.valueOf(key);
  }
}
