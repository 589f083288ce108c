package dev.loam.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.wire.Handshake;
import dev.loam.wire.LaunchIdentity;
import dev.loam.wire.PinnedPeer;
import dev.loam.wire.Protocol;
import dev.loam.wire.proto.GRPCControllerGrpc;
import dev.loam.wire.proto.GRPCStdioGrpc;
import dev.loam.wire.proto.PluginWire;
import dev.loam.wire.proto.Wire;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running plugin, and the mutual-TLS channel to it. */
class PluginProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PluginProcess.class);
  private static final Duration HANDSHAKE_LIMIT = Duration.ofSeconds(60);
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(2);

  /** What any program needs to start and to reach the network, which every plugin gets. */
  private static final List<String> ALWAYS_INHERITED =
      List.of(
          "PATH",
          "TMPDIR",
          "LANG",
          "LC_ALL",
          "JAVA_HOME",
          "HTTPS_PROXY",
          "https_proxy",
          "HTTP_PROXY",
          "http_proxy",
          "NO_PROXY",
          "no_proxy",
          "SSL_CERT_FILE",
          "SSL_CERT_DIR");

  /**
   * Go plugins do not notice that their launcher has died. So a shell waits on a pipe from this
   * JVM, and kills the plugin, which has taken over its parent's process id, when that closes. The
   * plugin ignores SIGHUP, so that it can return its state after a terminal has closed.
   */
  private static final String GUARDED =
      "trap '' HUP; exec 3<&0; (trap '' TERM; read -r line <&3; kill -9 $$) >/dev/null 2>&1 & exec"
          + " \"$0\" </dev/null 3<&-";

  final PluginLog log;
  private final Process process;
  private final Thread errors;
  private final Handshake.Listening listening;
  private final ManagedChannel channel;

  PluginProcess(Path binary, Map<String, String> environment) throws IOException {
    log = new PluginLog(String.valueOf(binary.getFileName()));
    try {
      LaunchIdentity identity = new LaunchIdentity();
      process = launch(binary, environment, identity);
      errors = log.drain(() -> process.errorReader(UTF_8));
      boolean connected = false;
      try {
        listening = handshake();
        channel = connect(listening, identity);
        log.drain(() -> stdio(channel));
        connected = true;
      } finally {
        if (!connected) {
          process.destroyForcibly();
        }
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("its handshake cannot be used: " + e.getMessage(), e);
    }
  }

  private static Process launch(
      Path binary, Map<String, String> environment, LaunchIdentity identity)
      throws IOException, GeneralSecurityException {
    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", GUARDED, binary.toString());
    Map<String, String> variables = builder.environment();
    variables.keySet().retainAll(ALWAYS_INHERITED);
    variables.putAll(environment);
    variables.putIfAbsent("TF_LOG_SDK", LOG.isTraceEnabled() ? "trace" : "error");
    variables.putIfAbsent("TF_LOG", LOG.isDebugEnabled() ? "debug" : "");
    variables.putAll(
        Map.of(
            Handshake.COOKIE_VARIABLE,
            Handshake.COOKIE,
            "PLUGIN_PROTOCOL_VERSIONS",
            "5,6",
            Handshake.CERTIFICATE_VARIABLE,
            "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'})
                    .encodeToString(identity.certificate().getEncoded())
                + "\n-----END CERTIFICATE-----\n"));
    return builder.start();
  }

  private Handshake.Listening handshake() throws IOException {
    CompletableFuture<Boolean> inTime =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, HANDSHAKE_LIMIT.toSeconds(), TimeUnit.SECONDS);
    var unused =
        inTime.thenAccept(
            answered -> {
              if (!answered) {
                process.destroyForcibly();
              }
            });
    BufferedReader out = process.inputReader(UTF_8);
    String line = out.readLine();
    if (!inTime.complete(true) || line == null) {
      throw new IOException(
          "it "
              + (inTime.join() ? "ended" : "was silent for " + HANDSHAKE_LIMIT.toSeconds() + "s")
              + " before its handshake"
              + lastWords());
    }
    log.drain(() -> out);
    return Handshake.parse(line)
        .orElseThrow(
            () ->
                new IOException(
                    "it is not a plugin for protocol 5 or 6 with mutual TLS. It said: "
                        + line.substring(0, Math.min(line.length(), 300))));
  }

  private static ManagedChannel connect(Handshake.Listening at, LaunchIdentity identity)
      throws IOException, GeneralSecurityException {
    SSLContext tls =
        identity.contextFor(new PinnedPeer(Base64.getDecoder().decode(at.certificate())));
    URI tcp =
        URI.create(
            "tcp://"
                + (at.isUnix()
                    ? InetAddress.getLoopbackAddress().getHostName() + ":1"
                    : at.address()));
    if (!InetAddress.getAllByName(tcp.getHost())[0].isLoopbackAddress()) {
      throw new IOException("it listens on " + at.address() + ", which is not on this machine");
    }
    OkHttpChannelBuilder builder =
        OkHttpChannelBuilder.forAddress(tcp.getHost(), tcp.getPort())
            .sslSocketFactory(tls.getSocketFactory())

            // Under TLS 1.3 the JDK also makes a P-256 key, which is slow the first time.
            .tlsConnectionSpec(new String[] {"TLSv1.2"}, Protocol.CIPHERS.toArray(String[]::new))
            .overrideAuthority("localhost")
            .proxyDetector(target -> null)
            .disableRetry()
            .maxInboundMessageSize(Protocol.MAX_MESSAGE_BYTES)
            .flowControlWindow(8 << 20);
    return (at.isUnix() ? builder.socketFactory(new UnixSockets(at.address())) : builder).build();
  }

  /**
   * A Go plugin swaps its own output for pipes that only this call empties, and blocks when they
   * are full.
   */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
  private static BufferedReader stdio(ManagedChannel channel) {
    Iterator<PluginWire.StdioData> chunks =
        ClientCalls.blockingServerStreamingCall(
            channel,
            GRPCStdioGrpc.getStreamStdioMethod(),
            CallOptions.DEFAULT,
            Wire.Empty.getDefaultInstance());
    Enumeration<InputStream> parts =
        new Enumeration<>() {
          @Override
          public boolean hasMoreElements() {
            return chunks.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return chunks.next().getData().newInput();
          }
        };
    return new BufferedReader(new InputStreamReader(new SequenceInputStream(parts), UTF_8));
  }

  int protocol() {
    return listening.protocol();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Returns how much memory it has resident, or zero where the system does not say. */
  long residentBytes() {
    try (Stream<String> lines =
        Files.lines(Path.of("/proc", String.valueOf(process.pid()), "status"))) {
      return lines
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .sum();
    } catch (IOException | UncheckedIOException e) {
      return 0;
    }
  }

  /** Returns why it died, as the end of a sentence. */
  String lastWords() {
    try {
      errors.join(SHUTDOWN_LIMIT.toMillis() / 4);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return log.lastWords();
  }

  <Q, R> R call(MethodDescriptor<Q, R> method, Q request) {
    return call(method, request, Optional.of(Plugin.USUAL_LIMIT));
  }

  <Q, R> R call(MethodDescriptor<Q, R> method, Q request, Optional<Duration> limit) {
    CallOptions options =
        limit
            .map(
                time ->
                    CallOptions.DEFAULT.withDeadlineAfter(time.toMillis(), TimeUnit.MILLISECONDS))
            .orElse(CallOptions.DEFAULT);
    return ClientCalls.blockingUnaryCall(
        channel, Protocol.in(protocol(), method), options, request);
  }

  /** Makes a call whose answer does not matter. */
  void tell(MethodDescriptor<Wire.Empty, Wire.Empty> method) {
    try {
      call(method, Wire.Empty.getDefaultInstance(), Optional.of(SHUTDOWN_LIMIT));
    } catch (StatusRuntimeException e) {
      LOG.trace("{} got no answer", method.getBareMethodName(), e);
    }
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      tell(GRPCControllerGrpc.getShutdownMethod());
    }
    channel.shutdownNow();
    process
        .onExit()
        .completeOnTimeout(process, SHUTDOWN_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
        .join()
        .destroyForcibly();
    if (listening.isUnix() && new File(listening.address()).delete()) {
      LOG.trace("Removed the socket that it left behind");
    }
  }
}
