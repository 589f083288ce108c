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
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownServerException;

/** The admin client, with Kafka's errors sorted by whether anything may have changed. */
final class Cluster implements AutoCloseable {
  final Admin admin;

  Cluster(Admin admin) {
    this.admin = admin;
  }

  static Cluster connect(Settings settings, Versions versions) {
    return new Cluster(Admin.create(ClientProperties.of(settings, versions)));
  }

  String id() throws InterruptedException {
    return await(admin.describeCluster().clusterId());
  }

  /** Waits for an answer. */
  static <T> T await(KafkaFuture<T> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw translate(requireNonNull(e.getCause()));
    }
  }

  /**
   * Waits for an answer, which is empty if Kafka says with {@code absence} that there is no such
   * thing.
   */
  static <T> Optional<T> awaitUnless(Class<? extends ApiException> absence, KafkaFuture<T> answer)
      throws InterruptedException {
    try {
      return Optional.ofNullable(await(answer));
    } catch (ProviderException e) {
      if (absence.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static ProviderException translate(Throwable error) {
    if (error instanceof ThrottlingQuotaExceededException throttled) {
      return new RetryableException("Kafka is throttling this client", error)
          .after(Duration.ofMillis(throttled.throttleTimeMs()));
    }
    if (error instanceof TimeoutException) {
      return new ProviderException(
          "Kafka did not answer in time. Check bootstrap_servers, and whether that port needs tls"
              + " or a password",
          error);
    }
    // The client has already repeated what is retriable, and an earlier try may have been carried
    // out.
    return error instanceof ApiException
            && !(error instanceof RetriableException)
            && !(error instanceof UnknownServerException)
        ? new RejectedException("Kafka refused", error)
        : new ProviderException("The request to Kafka failed", error);
  }

  /**
   * Returns the refusal to create what is there, since Kafka would overwrite it and Loam would
   * later delete it.
   */
  static RejectedException exists(String what) {
    return new RejectedException(what + " already exists. Import it, to manage it here.");
  }

  /**
   * Waits until a read no longer finds an object. Brokers learn of a delete after the controller
   * has answered.
   */
  static <S, R> void awaitGone(Resource<S, R> resource, State<S, R> last, Context context)
      throws Exception {
    context.await(
        "the brokers to see the delete",
        () -> resource.read(last, context).isEmpty() ? Optional.of(true) : Optional.empty());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
