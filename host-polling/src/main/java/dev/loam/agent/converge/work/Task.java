package dev.loam.agent.converge.work;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.LifecycleOptions;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What the {@code Graph} asks of a worker. A task holds all that the worker needs to know of the
 * graph.
 */
public sealed interface Task {
  /** The parts of a node's plan, in their order. */
  enum Part {
    /** Deletes the object of a removed resource, or the one that a replacement destroys first. */
    DELETE_FIRST,
    /** Creates or updates the object, or reads a data source. */
    APPLY,
    /** Deletes what had to outlive the changes of its users, such as a deposed object. */
    DELETE_LAST
  }

  /** Returns the resource or data source that the task is for. */
  Entry entry();

  /** Returns the configuration that was in force when the task began. */
  Revision revision();

  /**
   * One load of the configuration.
   *
   * @param imports the resources that have an import entry, and would record what it names
   * @param storedTypes the types that had an object at the time, whose name a create might take
   * @param superseded is cancelled when a later load succeeds or is refused
   * @param commit gives its Git commit, or an empty text
   */
  record Revision(
      Config config,
      List<Block> imports,
      Set<String> storedTypes,
      Cancellation superseded,
      Supplier<String> commit) {
    public Revision(Config config, State state, Supplier<String> commit) {
      this(
          config,
          config.blocks().values().stream()
              .filter(block -> block.importId().isPresent() && !block.options().noop())
              .toList(),
          state.records().values().stream().map(ResourceRecord::type).collect(Collectors.toSet()),
          new Cancellation(),
          commit);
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
      Optional<Policy> unrecorded) {}

  /**
   * Permission to make one step of a plan.
   *
   * @param approved whether a person has approved that plan
   * @param inEdit whether the edit calls for it, and not drift or a renewal alone
   */
  record Clearance(Part step, ResourcePlan plan, boolean approved, boolean inEdit) {}

  /**
   * Reads and plans one node, and makes what it may of that plan.
   *
   * @param behind whether something that it depends on has yet to be applied, so that it is only
   *     planned
   * @param followsAChange whether that will change
   * @param inUse whether stored objects use its own, so that their steps may have to come first
   * @param inputsRead whether what it depends on is known to be there, should its object be gone
   * @param mayRepair whether it is behind only an edit that waits for approval, so that its drift
   *     is repaired all the same
   * @param forgotten the approval that a create needs, if its object was forgotten while this agent
   *     ran
   */
  record Converge(
      Entry entry,
      Revision revision,
      boolean behind,
      boolean followsAChange,
      boolean inUse,
      boolean inputsRead,
      boolean mayRepair,
      Optional<Clearance> clearance,
      Optional<String> forgotten)
      implements Task {}

  /** Does what a person has asked with a command. */
  record Serve(Entry entry, Revision revision, Instruction request) implements Task {}
}
