package dev.loam.agent;

import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what an embedded agent does, and notes its changes for a report. */
final class ReportListener implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  final Map<String, String> changes = new ConcurrentSkipListMap<>();
  private final boolean reports;

  ReportListener(boolean reports) {
    this.reports = reports;
  }

  @Override
  public void planned(String address, Change change, boolean noop) {
    if (!noop) {
      note(address, change.action().verb());
    }
  }

  @Override
  public void finished(String address, Change change, Duration took) {
    LOG.info("{}: {} is done", address, change.action().verb());
    note(address, change.action().verb());
  }

  @Override
  public void moved(String from, String to) {
    note(to, "move");
  }

  @Override
  public void imported(String address) {
    note(address, "import");
  }

  @Override
  public void status(String address, Status status) {
    if (!status.message().isEmpty() && status.phase() != Phase.CHANGING) {
      LOG.warn("{}: {}: {}", address, status.phase().label(), status.message());
    }
  }

  @Override
  public void notice(String message) {
    LOG.info("{}", message);
  }

  @Override
  public void warning(String message) {
    LOG.warn("{}", message);
  }

  private void note(String address, String verb) {
    if (reports) {
      changes.put(address, verb);
    }
  }
}
