package dev.loam.terraform;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import io.grpc.Attributes;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Serves a provider from a process that Terraform did not launch, such as one in a debugger. */
@Command(
    name = "debug",
    description =
        "Serve a provider until stopped, and print the TF_REATTACH_PROVIDERS that makes Terraform"
            + " use it. Only this user can reach it.")
final class DebugCommand implements Callable<Integer> {
  /** Terraform probes with a bare connection, of which the transport would warn each time. */
  private static final java.util.logging.Logger TRANSPORT_LOG =
      java.util.logging.Logger.getLogger("io.grpc.okhttp.OkHttpServerTransport");

  private final Invocation invocation;

  @Mixin private ProvidersOption providers = new ProvidersOption();

  @Parameters(
      paramLabel = "ADDRESS",
      description = "The source in required_providers, such as example.com/me/kafka.")
  private String address;

  DebugCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, ProviderSource> loaded = providers.load(invocation);
    String name = address.substring(address.lastIndexOf('/') + 1);
    ProviderSource provider = loaded.get(name);
    if (provider == null) {
      throw Failure.of(
          "Unknown provider",
          "The address must end in a provider's name." + Suggestion.among(loaded.keySet(), name));
    }
    TRANSPORT_LOG.setLevel(java.util.logging.Level.SEVERE);
    try (PrivateSocket socket = new PrivateSocket(Path.of(System.getProperty("java.io.tmpdir")))) {
      serve(provider, socket);
    }
    return 0;
  }

  private void serve(ProviderSource provider, PrivateSocket socket)
      throws IOException, InterruptedException {
    Connections connections = new Connections(() -> provider.start(invocation.environment()));
    Server server =
        new Services(Connections.CURRENT::get, Optional.empty(), () -> {})
            .server()
            .socketFactory(socket)
            .addTransportFilter(connections)
            .intercept(connections)
            .build()
            .start();
    try {
      JsonObject reattach =
          new JsonObject()
              .put("Protocol", "grpc")
              .put("ProtocolVersion", 6)
              .put("Pid", ProcessHandle.current().pid())
              .put("Test", true)
              .put("Addr", Map.of("Network", "unix", "String", socket.path.toString()));
      invocation
          .out()
          .println(
              "export TF_REATTACH_PROVIDERS='"
                  + new JsonObject().put(address, reattach).toString().replace("'", "'\\''")
                  + "'");
      invocation.stop().await();
    } finally {
      server.shutdownNow().awaitTermination();
    }
  }

  /**
   * Terraform connects once for each provider configuration, so each connection gets a lifecycle of
   * its own.
   */
  private static final class Connections extends ServerTransportFilter
      implements ServerInterceptor {
    static final io.grpc.Context.Key<Lifecycle> CURRENT = io.grpc.Context.key("lifecycle");
    private static final Attributes.Key<Lifecycle> OWN = Attributes.Key.create("lifecycle");

    private final Supplier<Lifecycle> start;

    Connections(Supplier<Lifecycle> start) {
      this.start = start;
    }

    @Override
    public Attributes transportReady(Attributes attributes) {
      return attributes.toBuilder().set(OWN, start.get()).build();
    }

    @Override
    public void transportTerminated(@Nullable Attributes attributes) {
      Lifecycle lifecycle = attributes == null ? null : attributes.get(OWN);
      if (lifecycle != null) {
        lifecycle.close();
      }
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      return Contexts.interceptCall(
          io.grpc.Context.current().withValue(CURRENT, call.getAttributes().get(OWN)),
          call,
          headers,
          next);
    }
  }
}
