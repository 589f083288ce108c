package dev.loam.terraform;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.wire.LaunchIdentity;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;

/**
 * Makes each launch's key before it is asked for, while the provider loads or Terraform is busy
 * with something else.
 */
final class LaunchKeys {
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Daemons.named("loam-keys"));
  private Future<LaunchIdentity> next = thread.submit(LaunchIdentity::new);

  LaunchKeys() {
    // The transport sets up Java's default TLS before its own, and most of that work is kept.
    var unused =
        thread.submit(
            () -> {
              SSLContext tls = SSLContext.getInstance("TLS");
              tls.init(null, null, null);
              return tls.createSSLEngine();
            });
  }

  /** Returns an identity that no other launch gets. */
  synchronized LaunchIdentity take() throws GeneralSecurityException {
    try {
      return next.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new GeneralSecurityException("cannot make a key", e);
    } finally {
      next = thread.submit(LaunchIdentity::new);
    }
  }
}
