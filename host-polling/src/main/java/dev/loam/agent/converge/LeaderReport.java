package dev.loam.agent.converge;

import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** What the agent that leads tells its monitor. */
record LeaderReport(State state, BooleanSupplier healthy, IntSupplier due)
    implements Monitor.Subject {
  @Override
  public boolean isHealthy() {
    return healthy.getAsBoolean();
  }

  @Override
  public boolean isConfigRefused() {
    return state.statuses().all().containsKey(Status.CONFIGURATION);
  }

  @Override
  public boolean isPolicyRefused() {
    return state.statuses().all().containsKey(Status.POLICY);
  }

  @Override
  public boolean isLeader() {
    return !state.isOvertaken();
  }

  @Override
  public List<Monitor.Trouble> troubles() {
    List<Monitor.Trouble> troubles = new ArrayList<>();
    new TreeMap<>(state.statuses().all())
        .forEach(
            (address, status) -> {
              if (Set.of(Phase.HELD, Phase.FAILED, Phase.UNSETTLED).contains(status.phase())) {
                troubles.add(
                    new Monitor.Trouble(
                        address, status.phase(), status.reason().toLowerCase(Locale.ROOT)));
              }
            });
    troubles.sort(Comparator.comparing(trouble -> trouble.phase() != Phase.HELD));
    return troubles;
  }

  @Override
  public List<String> pauses() {
    return state.pauses().all().stream().map(StateView.Pause::address).toList();
  }

  @Override
  public List<Phase> resources() {
    return state.statuses().all().entrySet().stream()
        .filter(entry -> !List.of(Status.CONFIGURATION, Status.POLICY).contains(entry.getKey()))
        .map(entry -> entry.getValue().phase())
        .toList();
  }

  @Override
  public int backlog() {
    return due.getAsInt();
  }
}
