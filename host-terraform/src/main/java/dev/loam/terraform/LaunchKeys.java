package dev.loam.terraform;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.wire.LaunchIdentity;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * Makes each launch's key before it is asked for, while the provider loads or Terraform is busy
 * with something else.
 */
final class LaunchKeys {
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Daemons.named("loam-keys"));
  private Future<LaunchIdentity> next = thread.submit(LaunchIdentity::new);

  LaunchKeys() {
    // Most of the work of setting up TLS is done once for the process.
    var unused =
        thread.submit(
            () -> {
              SSLContext tls = SSLContext.getInstance("TLS");
              tls.init(new KeyManager[0], new TrustManager[0], null);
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
