package dev.loam.api;

import dev.loam.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Settings of a resource type, and the rules that must work without a client. Loam implements this
 * interface, and may add methods.
 *
 * @param <S> the arguments
 * @param <R> the results
 * @param <C> the client
 */
public interface ResourceOptions<S, R, C> {
  /**
   * Gives the schema of a {@code Resource<Value, Value>}. Its arguments are then an object with
   * every attribute, and its results an object with those that it sets.
   */
  ResourceOptions<S, R, C> schema(Schema schema);

  /**
   * Sets how long an operation may take, in place of 20 minutes, and lets users change that in a
   * {@code timeouts} block.
   */
  ResourceOptions<S, R, C> timeout(Operation operation, Duration limit);

  /**
   * Sets how long {@code read} may lag behind a write. A new object may stay invisible for so long
   * before it counts as gone, and the read that follows a write is repeated for so long while it
   * differs from what was written. The default is 30 seconds; zero means that reads never lag.
   */
  ResourceOptions<S, R, C> visibleWithin(Duration grace);

  /**
   * Promises that repeating {@code create} with the same arguments and {@link
   * Context#idempotencyKey} gives the same object, never a second one. The agent and the controller
   * then recover from a crash in mid-create by repeating it.
   */
  ResourceOptions<S, R, C> idempotentCreate();

  /**
   * Says that an object holds nothing that its arguments cannot make again, as with a generated
   * file or a certificate. The agent and the controller then replace one that has drifted, where
   * they would otherwise wait for approval. They also make any number again that are gone.
   */
  ResourceOptions<S, R, C> replaceOnDrift();

  /**
   * Says that {@code update} can finish a create that failed after a checkpoint. The agent and the
   * controller then do not taint the object, so {@code read} must report what is left to do.
   * Terraform taints it regardless.
   */
  ResourceOptions<S, R, C> resumeFailedCreate();

  /**
   * Turns off the read that follows each create and update. That read fills in server defaults and
   * reports an argument that the API stored differently.
   */
  ResourceOptions<S, R, C> skipReadAfterWrite();

  /** Adds a rule that sees each plan, and may warn, refuse it or adjust it. */
  ResourceOptions<S, R, C> plan(PlanRule<S, R, C> rule);

  /**
   * Declares how state of schema version {@code from} becomes the next version. Versions start at
   * 0, and the current one is one more than the highest declared here. Adding or removing an
   * attribute needs no upgrade; renaming one or changing its type does.
   */
  ResourceOptions<S, R, C> upgrade(long from, StateUpgrade upgrade);

  /**
   * Has {@code loam export} show objects as the API would get them. Pass the function that builds
   * the real request, so that the two cannot drift apart. It gets no client, and the text {@code
   * (sensitive)} in place of each secret; whatever in its result has that text is left out.
   */
  ResourceOptions<S, R, C> export(Factory<S, Asset> request);

  /**
   * Accepts state from another resource type, named in full, when a user moves an object to this
   * one. Its provider must be the one that the type's name implies, such as {@code kafka} for
   * {@code kafka_topic}, in any namespace.
   */
  ResourceOptions<S, R, C> movedFrom(String type, StateMove move);

  /**
   * Like {@link #movedFrom(String, StateMove)}, for a type of one provider only.
   *
   * @param provider its source address, such as {@code hashicorp/local}. With no hostname, any
   *     matches.
   */
  ResourceOptions<S, R, C> movedFrom(String provider, String type, StateMove move);

  /**
   * Gives an identity to a type that is not {@link Importable}. Terraform stores it, and the agent
   * and the controller use it to give each object one owner.
   *
   * @param identity a record whose members are named after attributes of the resource
   */
  ResourceOptions<S, R, C> identity(Class<? extends Record> identity);

  /**
   * Says that each object is the {@code kind} of thing that one of its arguments names, as in
   * {@code provides("role", "name")}. The agent puts it before the objects of the same provider
   * configuration that {@link #needs need} it.
   */
  default ResourceOptions<S, R, C> provides(String kind, String argument) {
    return provides(kind, argument, List::of);
  }

  /** Like {@link #provides(String, String)}, where {@code names} turns the argument into names. */
  ResourceOptions<S, R, C> provides(
      String kind, String argument, Function<String, List<String>> names);

  /**
   * Says that each object needs the {@code kind} of thing that an argument, or each string in it,
   * names.
   */
  default ResourceOptions<S, R, C> needs(String kind, String argument) {
    return needs(kind, argument, List::of);
  }

  /**
   * Like {@link #needs(String, String)}, where {@code names} turns the argument into names, such as
   * a path into its ancestors.
   */
  ResourceOptions<S, R, C> needs(
      String kind, String argument, Function<String, List<String>> names);
}
