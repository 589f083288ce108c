package dev.loam.samples.kafka;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Resource;
import dev.loam.api.RetryableException;
import dev.loam.api.State;
import dev.loam.api.Versions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.ResourceNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request from broker to broker until its outcome is sure. A request comes with the
 * permission that it needs, for the error if that is missing.
 */
final class Cluster implements AutoCloseable {
  /** A broker may use only this part of the timeout while there is another to ask. */
  private static final int SHARES = 3;

  private final Brokers brokers;
  private final Duration timeout;

  Cluster(List<String> bootstrap, Function<String, Admin> connect, Duration timeout) {
    brokers = new Brokers(bootstrap, connect, timeout);
    this.timeout = timeout;
  }

  static Cluster connect(Settings settings, Versions versions) {
    Map<String, Object> properties = ClientProperties.of(settings, versions);
    BrokerClient.check(properties);
    return new Cluster(
        settings.bootstrapServers(),
        address -> BrokerClient.open(address, properties),
        settings.timeout());
  }

  String id() throws InterruptedException {
    return brokers.roll().clusterId();
  }

  /**
   * Returns what the first broker to find something has found. It is empty only if no current
   * broker finds it and two brokers say so, or the only one does.
   */
  <T> Optional<T> find(String permission, Function<Admin, KafkaFuture<Optional<T>>> query)
      throws InterruptedException {
    Roll roll = brokers.roll();
    List<String> order = roll.all();
    int needed = Math.min(2, Math.max(1, order.size()));
    long deadline = System.nanoTime() + timeout.toNanos();
    int denials = 0;
    ProviderException failure = null;
    for (int i = 0; i < order.size() && (denials < needed || i < roll.current().size()); i++) {
      try {
        Optional<T> found =
            ask(order.get(i), query, deadline, denials < needed && i == order.size() - 1);
        if (found.isPresent()) {
          return found;
        }
        denials++;
      } catch (ExecutionException e) {
        if (isAbsence(e.getCause())) {
          denials++;
        } else if (!(failure instanceof RejectedException)) {
          failure = Errors.translate(requireNonNull(e.getCause()), permission);
        }
      }
    }
    if (denials >= needed) {
      return Optional.empty();
    }
    throw denials == 0 && failure != null
        ? failure
        : unconfirmed(failure == null ? new TimeoutException("None is ready") : failure);
  }

  private static ProviderException unconfirmed(Exception why) {
    return new ProviderException(
        "One broker may be behind, and no second broker confirms that the object is absent", why);
  }

  /**
   * Has the controller make a change, which one broker or another passes on to it. A refusal is a
   * {@link RejectedException} only if no earlier try can have been carried out.
   */
  void change(String permission, Function<Admin, KafkaFuture<?>> request)
      throws InterruptedException {
    List<String> order = brokers.roll().all();
    long deadline = System.nanoTime() + timeout.toNanos();
    ProviderException unanswered = null;
    int tries = order.isEmpty() ? 0 : Math.max(SHARES, order.size());
    for (int i = 0; i < tries && System.nanoTime() - deadline < 0; i++) {
      String broker = order.get(i % order.size());
      if (order.size() > 1 && !reachesController(broker, deadline)) {
        continue;
      }
      try {
        ask(
            broker,
            admin -> request.apply(admin).thenApply(done -> true),
            deadline,
            order.size() == 1);
        return;
      } catch (ExecutionException e) {
        Throwable error = requireNonNull(e.getCause());
        ProviderException failure = Errors.translate(error, permission);
        if (error instanceof TimeoutException) {
          unanswered = failure;
        } else if (unanswered == null) {
          throw failure;
        } else {
          throw new ProviderException(
              "A first try got no answer and may have been carried out. The next failed", error);
        }
      }
    }
    throw unanswered != null
        ? unanswered
        : new RejectedException("No broker could reach Kafka's controller in time");
  }

  /** A broker that is cut off would keep a change, and pass it on after later ones. */
  private boolean reachesController(String broker, long deadline) throws InterruptedException {
    try {
      ask(broker, admin -> admin.describeMetadataQuorum().quorumInfo(), deadline, false);
      return true;
    } catch (ExecutionException e) {
      // Any other refusal comes from the controller, or from a broker that does not forward.
      return !(e.getCause() instanceof TimeoutException
          || e.getCause() instanceof AuthenticationException);
    }
  }

  /**
   * Deletes an object unless it is gone, and waits for the brokers to learn of that, since a
   * replacement would otherwise find it there.
   */
  <S, R> void delete(
      String permission,
      Function<Admin, KafkaFuture<?>> request,
      Resource<S, R> resource,
      State<S, R> last,
      Context context)
      throws Exception {
    try {
      change(permission, request);
    } catch (ProviderException e) {
      if (!isAbsence(e.getCause())) {
        throw e;
      }
    }
    // The controller has the last word, so nothing from here on makes the delete fail.
    long deadline = System.nanoTime() + timeout.toNanos();
    if (!context.await(
        "the brokers to see the delete", () -> isGone(resource, last, context, deadline))) {
      context.warn("Kafka has deleted it, but not every broker has confirmed that yet.");
    }
  }

  private static <S, R> Optional<Boolean> isGone(
      Resource<S, R> resource, State<S, R> last, Context context, long deadline) throws Exception {
    try {
      if (resource.read(last, context).isEmpty()) {
        return Optional.of(true);
      }
      return System.nanoTime() - deadline < 0 ? Optional.empty() : Optional.of(false);
    } catch (RetryableException e) {
      return System.nanoTime() - deadline < 0 ? Optional.empty() : Optional.of(false);
    } catch (ProviderException e) {
      return Optional.of(false);
    }
  }

  private <T> T ask(
      String address, Function<Admin, KafkaFuture<T>> request, long deadline, boolean lastHope)
      throws ExecutionException, InterruptedException {
    long share = timeout.toNanos() / SHARES;
    Admin client = brokers.client(address);
    try {
      return request
          .apply(client)
          .get(
              lastHope ? Math.max(share, deadline - System.nanoTime()) : share,
              TimeUnit.NANOSECONDS);
    } catch (java.util.concurrent.TimeoutException e) {
      brokers.hangUp(address, client);
      throw new ExecutionException(new TimeoutException(address + " is silent"));
    }
  }

  private static boolean isAbsence(@Nullable Throwable error) {
    return error instanceof UnknownTopicOrPartitionException
        || error instanceof UnknownTopicIdException
        || error instanceof ResourceNotFoundException;
  }

  @Override
  public void close() {
    brokers.close();
  }
}
