package dev.loam.samples.kafka;

import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.time.Duration;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownServerException;

/** Sorts Kafka's errors by whether anything may have changed. */
final class Errors {
  private Errors() {}

  /** Like {@link #translate(Throwable)}, and names the permission that the request needs. */
  static ProviderException translate(Throwable error, String permission) {
    return error instanceof AuthorizationException
        ? new RejectedException(
            "The provider's user needs " + permission + ". Kafka refused", error)
        : translate(error);
  }

  static ProviderException translate(Throwable error) {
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
}
