package dev.loam.launcher;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Connects SLF4J to the {@link ProcessLog}. */
public final class Slf4jBackend implements SLF4JServiceProvider {
  private final IMarkerFactory markers = new BasicMarkerFactory();

  @Override
  public ILoggerFactory getLoggerFactory() {
    return ToProcessLog::new;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  private static final class ToProcessLog extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    ToProcessLog(String name) {
      this.name = name;
    }

    @Override
    public boolean isTraceEnabled() {
      return ProcessLog.isEnabled(Level.TRACE, name);
    }

    @Override
    public boolean isDebugEnabled() {
      return ProcessLog.isEnabled(Level.DEBUG, name);
    }

    @Override
    public boolean isInfoEnabled() {
      return ProcessLog.isEnabled(Level.INFO, name);
    }

    @Override
    public boolean isWarnEnabled() {
      return ProcessLog.isEnabled(Level.WARN, name);
    }

    @Override
    public boolean isErrorEnabled() {
      return ProcessLog.isEnabled(Level.ERROR, name);
    }

    @Override
    protected String getFullyQualifiedCallerName() {
      return ToProcessLog.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] arguments,
        @Nullable Throwable thrown) {
      StringWriter text =
          new StringWriter().append(MessageFormatter.basicArrayFormat(pattern, arguments));
      if (thrown != null) {
        thrown.printStackTrace(new PrintWriter(text.append('\n')));
      }
      ProcessLog.write(level, name, text.toString().stripTrailing());
    }
  }
}
