package dev.loam.bridge;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.redaction.Redactor;
import io.grpc.StatusRuntimeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what a plugin prints: into the log at debug level, and for the cause if it dies. */
final class PluginLog {
  private static final Logger LOG = LoggerFactory.getLogger(PluginLog.class);
  private static final int REMEMBERED_SECRETS = 2000;

  private final String name;
  private final Set<String> secrets = new LinkedHashSet<>();
  private volatile String lastWords = "";

  PluginLog(String name) {
    this.name = name;
  }

  /**
   * A line may be read after the call that it is about has ended, so the secrets of recent calls
   * are kept.
   */
  synchronized void hide(Set<String> more) {
    secrets.removeAll(more);
    secrets.addAll(more);
    secrets.removeAll(
        secrets.stream()
            .limit(Math.max(0, secrets.size() - Math.max(REMEMBERED_SECRETS, more.size())))
            .toList());
  }

  /** Reads a stream to its end on another thread. */
  Thread drain(Supplier<BufferedReader> open) {
    Thread thread =
        Daemons.named("loam-plugin-log")
            .newThread(
                () -> {
                  try (BufferedReader lines = open.get()) {
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                      take(line);
                    }
                  } catch (IOException | StatusRuntimeException e) {
                    LOG.trace("The output of {} has ended", name, e);
                  }
                });
    thread.start();
    return thread;
  }

  private void take(String line) {
    if (!line.startsWith("{") && !line.isBlank() && !lastWords.startsWith("panic: ")) {
      lastWords = line;
    }
    if (LOG.isDebugEnabled()) {
      LOG.debug("{}: {}", name, redact(line));
    }
  }

  /** Returns its panic or its last plain line, as the end of a sentence. */
  String lastWords() {
    return lastWords.isEmpty() ? "." : ": " + redact(lastWords);
  }

  private synchronized String redact(String text) {
    return Redactor.redact(text, secrets);
  }
}
