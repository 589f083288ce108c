package dev.loam.agent.converge.work;

import dev.loam.agent.state.Status;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.change.Change;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;

/** Is told what the agent does, from many threads. */
public interface Listener {
  /** A change is needed, and will not be made: this is a plan, or the resource is no-op. */
  default void planned(String address, Change change, boolean noop) {}

  /** A change is needed, and is held. Its status says why. */
  default void held(String address, Change change) {}

  /**
   * What is recorded of a resource's lifecycle is to change, as a plan says. Each line is a key
   * with its two values.
   */
  default void lifecycle(String address, List<String> changes) {}

  /** An output is to change, as a plan says. A value is null where there is none. */
  default void output(String name, Value before, Value after, boolean sensitive) {}

  /**
   * A plan cannot read a data source, or tell a resource's instances, until something else has
   * changed.
   */
  default void deferred(String address) {}

  /** A plan destroys more than an apply would without approval. */
  default void overLimit() {}

  /** A plan has an edit, which this token approves under manual approval. */
  default void edit(String token) {}

  /** A pass is about to use a provider. */
  default void uses(ConfiguredProvider provider) {}

  /** A change has begun. */
  default void started(String address, Change change) {}

  /** A change is taking a while. */
  default void stillRunning(String address, Change change, Duration elapsed) {}

  /** A replacement has deleted its old object, and waits to create the new one. */
  default void deletedFirst(String address) {}

  /** A change has been made. */
  default void finished(String address, Change change, Duration took) {}

  /** A record has a new address, or would have. */
  default void moved(String from, String to) {}

  /** An object has been adopted, or would be. */
  default void imported(String address) {}

  /** A resource has come to stand differently. */
  default void status(String address, Status status) {}

  /** Something about the agent as a whole. */
  default void notice(String message) {}

  /** Something that the user should look at. */
  default void warning(String message) {}
}
