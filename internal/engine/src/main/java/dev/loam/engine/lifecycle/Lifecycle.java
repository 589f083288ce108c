package dev.loam.engine.lifecycle;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One configuration of one provider, seen through schema-typed values.
 *
 * <p>Any method may be called from many threads. Errors are thrown as {@link Failure}, and warnings
 * go to the {@link Call}. Neither holds a secret.
 */
public interface Lifecycle extends AutoCloseable {
  /** Returns what the provider offers. */
  ProviderSchema schema();

  /** Checks a configuration, passing over unknowns. It needs no {@link #configure}. */
  void validate(Category category, Request request, Call call);

  /** Gives the provider its settings, which may hold unknowns while planning. */
  void configure(Value settings, Call call);

  /** Says which version of Terraform or OpenTofu is the host, before {@link #configure}. */
  default void hostedByTerraform(String version) {}

  /** Asks which system the provider reaches, if it can say. */
  default Optional<String> targetId(Call call) {
    return Optional.empty();
  }

  /** Returns stored state in the shape of the current schema. */
  Value upgrade(StoredState stored, Call call);

  /** Does the same for state that this very release of the provider has returned. */
  default Value reopen(StoredState stored, Call call) {
    return upgrade(stored, call);
  }

  /** Returns a stored identity in the shape of the current identity schema. */
  Value upgradeIdentity(StoredState stored, Call call);

  /**
   * Returns the stored state of another type, of the provider with this source address, as an
   * object of {@code type}.
   */
  default Instance move(String provider, StoredState stored, String type, Call call) {
    throw notOffered("moving state to", type);
  }

  /** Returns the object as it is now, or empty if it is gone. */
  Optional<Instance> read(Instance last, Call call);

  /** Plans a create if the prior state is null, a destroy if the config is, and else an update. */
  PlannedChange plan(Instance prior, Value config, Call call);

  /**
   * Plans from a configuration in which the ignored values are the prior ones already. {@code
   * restore} puts those back into a plan, for a provider that may have changed them.
   */
  default PlannedChange plan(
      Instance prior, Value config, UnaryOperator<Value> restore, Call call) {
    return plan(prior, config, call);
  }

  /** Makes a planned change. It returns its failure, since the state must be saved regardless. */
  Applied apply(ApplyRequest request, Call call);

  /** Returns the existing object with an identity, which is an id string or an identity object. */
  Instance load(Request identity, Call call);

  /** Returns the object that a planned create would make, for a type that is findable. */
  default Optional<Instance> find(Instance planned, Call call) {
    throw notOffered("searching for", planned.type());
  }

  /** Runs {@code changed} whenever the object may have changed, for a type that can watch. */
  default Cancellation.Subscription watch(Instance current, Runnable changed, Call call) {
    throw notOffered("watching", current.type());
  }

  /** Passes up to {@code limit} existing objects to {@code found}. */
  default void list(Request query, long limit, Consumer<Instance> found, Call call) {
    throw notOffered("listing", query.type());
  }

  /** Reads a data source. */
  Value readData(Request request, Call call);

  /** Opens an ephemeral resource. */
  default EphemeralResult open(Request request, Call call) {
    throw notOffered("opening", request.type());
  }

  /** Renews an ephemeral resource, given the handle of its {@link EphemeralResult}. */
  default EphemeralResult renew(String type, Bytes handle, Call call) {
    throw notOffered("renewing", type);
  }

  /** Closes an ephemeral resource, given the handle of its {@link EphemeralResult}. */
  default void release(String type, Bytes handle, Call call) {
    throw notOffered("closing", type);
  }

  /** Runs an action. */
  default void invoke(Request request, Call call) {
    throw notOffered("invoking", request.type());
  }

  /** Calls a function. Its arguments are an object keyed by parameter name. */
  default Value callFunction(Request request, Call call) {
    throw notOffered("calling", request.type());
  }

  /** Cancels every running call and refuses later ones, except those that close something. */
  void stop();

  /** Releases the provider's client. */
  @Override
  void close();

  /**
   * The default for what a lifecycle's schema does not list, as with a bridged plugin's functions.
   */
  private static Failure notOffered(String operation, String type) {
    return Failure.of(
        "Not supported",
        "On this host, the provider does not support " + operation + " " + type + ".");
  }
}
