package dev.loam.terraform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.wire.Handshake;
import dev.loam.wire.LaunchIdentity;
import dev.loam.wire.PinnedPeer;
import io.grpc.Server;
import io.grpc.okhttp.OkHttpServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One launch of the provider by Terraform, with an instance, a certificate and a port of its own.
 */
final class Launch {
  /** Terraform kills a plugin two seconds after it has asked it to shut down. */
  static final Duration TIME_TO_CLOSE = Duration.ofMillis(1500);

  static final Duration LIFE_CHECK = Duration.ofMillis(100);

  /**
   * What all launches of one process have in common.
   *
   * @param terminated says that the process got SIGTERM
   */
  record Terms(
      PackagedProvider provider,
      LaunchKeys identities,
      Map<String, String> environment,
      Cancellation terminated,
      ParentProcess parent) {}

  private record Running(
      Lifecycle lifecycle, Server server, Cancellation.Subscription onTermination) {}

  private final Terms terms;
  private final String clientCertificate;
  private final Cancellation shutdown = new Cancellation();
  private @Nullable Running running;

  /** Makes a launch, which uses mutual TLS unless the client's certificate is empty. */
  Launch(Terms terms, String clientCertificate) {
    this.terms = terms;
    this.clientCertificate = clientCertificate;
  }

  /**
   * Starts serving, and returns the line for Terraform: the handshake, or else the reason, which it
   * shows.
   */
  String start() {
    try {
      PackagedProvider.Loaded provider = terms.provider().load();
      Lifecycle lifecycle = provider.source().start(terms.environment());
      OkHttpServerBuilder builder =
          new Services(() -> lifecycle, provider.schemas(), shutdown::cancel).server();
      byte[] certificate = new byte[0];
      if (!clientCertificate.isEmpty()) {
        LaunchIdentity identity = terms.identities().take();
        certificate = identity.certificate().getEncoded();
        builder.socketFactory(
            new MutualTls(identity, new PinnedPeer(clientCertificate.getBytes(UTF_8))));
      }
      Server server = builder.build().start();
      running = new Running(lifecycle, server, terms.terminated().subscribe(lifecycle::stop));
      return Handshake.line((InetSocketAddress) server.getListenSockets().get(0), certificate);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      return "The provider cannot start: "
          + (e instanceof Failure || e instanceof DefinitionException
                  ? String.valueOf(e.getMessage())
                  : e.toString())
              .replace('\n', ' ')
              .replace('|', '/');
    }
  }

  /**
   * Returns when Terraform asks for a shutdown or dies, or when the launch is no longer {@code
   * wanted}.
   */
  void await(BooleanSupplier wanted) {
    try {
      while (running != null && !shutdown.await(LIFE_CHECK)) {
        if (!terms.parent().isAlive() || !wanted.getAsBoolean()) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Cancels what is running and closes the client. Returns whether it had started. */
  boolean end() {
    if (running == null) {
      return false;
    }
    running.onTermination().close();
    running.lifecycle().stop();
    try {
      // Lets a cancelled call clean up. After a shutdown there is none, only its reply to send.
      running
          .server()
          .shutdown()
          .awaitTermination(TIME_TO_CLOSE.toMillis() / 2, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    running.server().shutdownNow();
    running.lifecycle().close();
    return true;
  }
}
