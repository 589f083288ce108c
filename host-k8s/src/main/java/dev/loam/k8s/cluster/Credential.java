package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import java.time.Instant;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * What the client shows the API server.
 *
 * @param tls a context that offers a client certificate, if a credential plugin returned one
 * @param renewAfter when to ask its source again
 * @param expires when it may no longer be sent
 */
record Credential(
    Optional<String> token, Optional<SSLContext> tls, Instant renewAfter, Instant expires) {
  Credential {
    // The HTTP client would quote a header that it cannot send.
    if (token.isPresent() && !token.get().matches("[ -~]+")) {
      throw Failure.of("Invalid token for the cluster", "It must be one line of printable ASCII.");
    }
  }

  boolean isAnonymous() {
    return token.isEmpty() && tls.isEmpty();
  }

  @Override
  public String toString() {
    return "a credential that expires at " + expires;
  }
}
