package dev.loam.agent.converge.graph;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.reconciler.change.Change;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses a configuration that seems to remove a resource by mistake. */
record RemovalChecks(State state) {
  void check(Config next) {
    checkReadWhole(next);
    checkRemovedIsSpeltRight(next);
  }

  /** A misspelt entry would let the object that it was meant to keep be destroyed. */
  private void checkRemovedIsSpeltRight(Config next) {
    if (!next.coverage().removed().containsValue(false)) {
      return;
    }
    Set<String> stored = new HashSet<>();
    Set<String> doomed = new HashSet<>();
    state
        .records()
        .forEach(
            (address, record) -> {
              List<String> names = List.of(address, Address.resource(address));
              stored.addAll(names);
              if (next.isRemoved(address)
                  && !next.moves().containsKey(address)
                  && next.coverage().destroys(address).isEmpty()
                  && record.removal() == Change.Action.DELETE) {
                doomed.addAll(names);
              }
            });
    next.coverage()
        .removed()
        .forEach(
            (from, destroy) ->
                Suggestion.nearest(doomed, from)
                    .filter(any -> !destroy && !stored.contains(from))
                    .ifPresent(
                        near -> {
                          throw Failure.of(
                              "The removed entry for " + from + " names nothing in the state",
                              "Did you mean "
                                  + near
                                  + "? That would be destroyed, so nothing was changed. If the"
                                  + " entry has done its work, delete it.");
                        }));
  }

  /** Refuses to take a resource as removed when its file may only have been cut short. */
  private void checkReadWhole(Config next) {
    state
        .records()
        .forEach(
            (address, record) -> {
              Config.Gap gap = next.gapFor(record.policy().file()).orElse(null);
              if (gap != null
                  && record.removal() != Change.Action.NONE
                  && next.isRemoved(address)
                  && next.coverage().destroys(address).isEmpty()
                  && !next.moves().containsKey(address)) {
                throw gap.place()
                    .mistake(
                        gap.problem()
                            + ", so it may have been cut short. Nothing was changed, and "
                            + address
                            + " is not taken as removed. If it is to go, write "
                            + gap.remedy());
              }
            });
  }
}
