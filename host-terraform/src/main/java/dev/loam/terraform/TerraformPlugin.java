package dev.loam.terraform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.host.PluginHost;
import dev.loam.engine.host.Signals;
import dev.loam.engine.host.StandardOutput;
import dev.loam.engine.lifecycle.Cancellation;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.log.ProcessLog;
import dev.loam.engine.value.JsonObject;
import dev.loam.wire.Handshake;
import dev.loam.wire.LaunchIdentity;
import dev.loam.wire.PinnedPeer;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * The plugin process that Terraform launches: its handshake, its log, and the ways in which it
 * ends.
 */
public final class TerraformPlugin implements PluginHost {
  /** Terraform kills a plugin two seconds after it has asked it to shut down. */
  private static final Duration TIME_TO_CLOSE = Duration.ofMillis(1500);

  private static final Duration PARENT_CHECK = Duration.ofMillis(250);

  @Override
  public boolean isLaunch(Map<String, String> environment) {
    return Handshake.COOKIE.equals(environment.get(Handshake.COOKIE_VARIABLE));
  }

  @Override
  public int serve(Supplier<ProviderSource> provider, Map<String, String> environment) {
    String level =
        environment.getOrDefault("TF_LOG_PROVIDER", environment.getOrDefault("TF_LOG", ""));
    // Terraform takes any other word, such as JSON, to mean TRACE.
    ProcessLog.install(
        TerraformPlugin::logLine,
        level.isEmpty() || level.equalsIgnoreCase("off")
            ? Level.ERROR
            : ProcessLog.level(level, Level.TRACE));
    // Ctrl-C reaches the whole process group. Terraform then asks for a stop, and waits for state.
    Signals.on("INT", () -> {});
    Cancellation shutdown = new Cancellation();

    Lifecycle lifecycle;
    Server server;
    try (PrintStream out = new PrintStream(StandardOutput.open(), true, UTF_8)) {
      try {
        Lifecycle started = provider.get().start(environment);
        lifecycle = started;
        server = listen(started, environment.get(Handshake.CERTIFICATE_VARIABLE), shutdown, out);
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        // Terraform shows a plugin's first line when it is not a handshake, and nothing else.
        out.println(
            "The provider cannot start: "
                + (e instanceof Failure || e instanceof DefinitionException
                        ? String.valueOf(e.getMessage())
                        : e.toString())
                    .replace('\n', ' ')
                    .replace('|', '/'));
        return 1;
      }
    }
    // A CI runner signals the whole group too, and ending at once would lose the state of a create.
    Signals.on("TERM", lifecycle::stop);
    try {
      awaitEnd(shutdown);
      haltSoon();
      lifecycle.stop();
      // Lets a cancelled call clean up. After a shutdown there is none, only its reply to send.
      server.shutdown().awaitTermination(TIME_TO_CLOSE.toMillis() / 2, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.shutdownNow();
    lifecycle.close();
    return 0;
  }

  private static Server listen(
      Lifecycle lifecycle,
      @Nullable String clientCertificate,
      Cancellation shutdown,
      PrintStream out)
      throws IOException, GeneralSecurityException {
    ServerCredentials credentials = InsecureServerCredentials.create();
    byte[] certificate = new byte[0];
    if (clientCertificate != null && !clientCertificate.isEmpty()) {
      LaunchIdentity identity = new LaunchIdentity();
      certificate = identity.certificate().getEncoded();
      credentials =
          TlsServerCredentials.newBuilder()
              .keyManager(identity)
              .trustManager(new PinnedPeer(clientCertificate.getBytes(UTF_8)))
              .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
              .build();
    }
    Server server = new Services(() -> lifecycle, shutdown::cancel).on(credentials).build().start();
    out.println(Handshake.line((InetSocketAddress) server.getListenSockets().get(0), certificate));
    return server;
  }

  /**
   * Returns when Terraform asks for a shutdown or dies, which leaves this process with another
   * parent.
   */
  private static void awaitEnd(Cancellation shutdown) throws InterruptedException {
    Long launcher = Long.getLong("loam.parent");
    long expected = launcher != null ? launcher : parent();
    while (parent() == expected) {
      if (shutdown.await(PARENT_CHECK)) {
        return;
      }
    }
  }

  private static long parent() {
    return ProcessHandle.current()
        .parent()
        .filter(ProcessHandle::isAlive)
        .map(ProcessHandle::pid)
        .orElse(-1L);
  }

  /**
   * A client's close method or a library's shutdown hook may hang, and must not leave an orphan.
   */
  private static void haltSoon() {
    CompletableFuture.delayedExecutor(
            TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(0));
  }

  private static String logLine(Level level, String logger, String message) {
    // Terraform reads a line as plain text unless its time has exactly six fractional digits.
    String now =
        DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", Locale.ROOT)
            .format(OffsetDateTime.now(ZoneOffset.UTC));
    return new JsonObject()
        .put("@level", level.name().toLowerCase(Locale.ROOT))
        .put("@message", message)
        .put("@timestamp", now)
        .put("logger", logger)
        .toString();
  }
}
