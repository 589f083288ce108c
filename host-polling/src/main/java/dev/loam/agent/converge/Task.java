package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.config.LifecycleOptions;
import dev.loam.agent.state.Instruction;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Policy;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Graph} asks of a worker. A task holds all that the worker needs to know of the
 * graph.
 */
sealed interface Task {
  /** Returns the resource or data source that the task is for. */
  Entry entry();

  /** Returns the configuration that was in force when the task began. */
  Revision revision();

  /**
   * One load of the configuration.
   *
   * @param imports the resources that have an import entry, and would record what it names
   * @param superseded is cancelled when a later load succeeds or is refused
   */
  record Revision(
      Config config,
      List<Block> imports,
      ProtectedRemovals protectedRemovals,
      Cancellation superseded) {
    Revision(Config config) {
      this(
          config,
          config.blocks().values().stream()
              .filter(block -> block.importId().isPresent() && !block.options().noop())
              .toList(),
          new ProtectedRemovals(config),
          new Cancellation());
    }
  }

  /**
   * A node as it stood when the task began.
   *
   * @param block is empty once it has been removed from the configuration
   * @param failures how many of its passes have failed in a row
   * @param unrecorded a policy that the configuration has asked for, and that its record may lack
   */
  record Entry(
      String address,
      String type,
      Optional<Block> block,
      LifecycleOptions options,
      boolean hasDependants,
      int failures,
      Optional<Policy> unrecorded) {
    // An entry is a key by its address, since a block is costly to compare.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Entry that && address.equals(that.address);
    }

    @Override
    public int hashCode() {
      return address.hashCode();
    }
  }

  /** Which removal or replacement a pass may make without coming back to the graph. */
  interface Clearance {
    /** Returns whether a change may go ahead, given whether a person has approved it. */
    boolean covers(Change change, boolean approved);
  }

  /**
   * Reads, plans and applies one node.
   *
   * @param followsAChange whether a plan has found that something it depends on will change
   * @param mayDeleteDeposed whether all that used its deposed objects have moved on
   * @param deleteFirst the dependants that go before it is replaced
   * @param forgotten the approval that a create needs, if its object was forgotten while this agent
   *     ran
   */
  record Converge(
      Entry entry,
      Revision revision,
      boolean followsAChange,
      boolean mayDeleteDeposed,
      Clearance clearance,
      CascadePlan deleteFirst,
      Optional<String> forgotten)
      implements Task {}

  /** Does what a person has asked with a command. */
  record Serve(Entry entry, Revision revision, Instruction request) implements Task {}

  /**
   * Finds which dependants a replacement would replace too, and changes nothing.
   *
   * @param others the values after other replacements that have the same dependants, by address
   */
  record PlanCascade(
      Entry entry,
      Revision revision,
      Change change,
      boolean approved,
      List<Entry> dependants,
      Map<String, Value> others)
      implements Task {}

  /**
   * The answer to a {@link PlanCascade}.
   *
   * @param doomed the dependants to delete, each with its change
   * @param planned the values that references will have after the replacement
   */
  record CascadePlan(Map<Entry, Change> doomed, Map<String, Value> planned) {
    static final CascadePlan NONE = new CascadePlan(Map.of(), Map.of());
  }
}
