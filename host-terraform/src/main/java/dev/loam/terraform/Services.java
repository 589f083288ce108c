package dev.loam.terraform;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.wire.Rpcs;
import dev.loam.wire.proto.Wire;
import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.okhttp.OkHttpServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Binds each call of the protocol to the code that answers it. */
final class Services {
  private static final Logger LOG = LoggerFactory.getLogger(Services.class);
  private static final int SERVING = 1;

  private final Supplier<Lifecycle> lifecycle;
  private final WarningSummaries summaries = new WarningSummaries();
  private final Map<String, ServerServiceDefinition.Builder> services = new HashMap<>();

  private interface Streaming<Q, R> {
    void answer(Exchange exchange, Q request, Consumer<R> events);
  }

  /**
   * Binds the calls.
   *
   * @param lifecycle gives the lifecycle for the call that is running on this thread
   */
  Services(Supplier<Lifecycle> lifecycle, Optional<SavedSchemas> saved, Runnable shutdown) {
    this.lifecycle = lifecycle;
    unary(
        Rpcs.GET_PROVIDER_SCHEMA,
        (exchange, empty) ->
            saved.map(SavedSchemas::schema).orElseGet(() -> SchemaCalls.schema(exchange.schema())));
    unary(
        Rpcs.GET_RESOURCE_IDENTITY_SCHEMAS,
        (exchange, empty) ->
            saved
                .map(SavedSchemas::identities)
                .orElseGet(() -> SchemaCalls.identities(exchange.schema())));
    unary(
        Rpcs.GET_FUNCTIONS,
        (exchange, empty) ->
            Wire.GetFunctions.Response.newBuilder()
                .putAllFunctions(SchemaCalls.functions(exchange.schema()))
                .build());
    unary(Rpcs.VALIDATE_PROVIDER_CONFIG, ConfigCalls::validateProviderConfig);
    unary(Rpcs.CONFIGURE_PROVIDER, ConfigCalls::configureProvider);
    unary(Rpcs.VALIDATE_RESOURCE_CONFIG, ConfigCalls::validateResourceConfig);
    unary(Rpcs.VALIDATE_DATA_RESOURCE_CONFIG, ConfigCalls::validateDataResourceConfig);
    unary(Rpcs.VALIDATE_EPHEMERAL_RESOURCE_CONFIG, ConfigCalls::validateEphemeralResourceConfig);
    unary(Rpcs.VALIDATE_LIST_RESOURCE_CONFIG, ConfigCalls::validateListResourceConfig);
    unary(Rpcs.VALIDATE_ACTION_CONFIG, ConfigCalls::validateActionConfig);
    unary(Rpcs.PLAN_ACTION, ConfigCalls::planAction);
    unary(Rpcs.UPGRADE_RESOURCE_STATE, StateCalls::upgrade);
    unary(Rpcs.UPGRADE_RESOURCE_IDENTITY, StateCalls::upgradeIdentity);
    unary(Rpcs.MOVE_RESOURCE_STATE, StateCalls::move);
    unary(Rpcs.IMPORT_RESOURCE_STATE, StateCalls::load);
    unary(Rpcs.GENERATE_RESOURCE_CONFIG, StateCalls::generateConfig);
    streaming(Rpcs.LIST_RESOURCE, StateCalls::list);
    unary(Rpcs.READ_RESOURCE, ResourceCalls::read);
    unary(Rpcs.PLAN_RESOURCE_CHANGE, ResourceCalls::plan);
    unary(Rpcs.APPLY_RESOURCE_CHANGE, ResourceCalls::apply);
    unary(Rpcs.READ_DATA_SOURCE, StatelessCalls::readData);
    unary(Rpcs.OPEN_EPHEMERAL_RESOURCE, StatelessCalls::open);
    unary(Rpcs.RENEW_EPHEMERAL_RESOURCE, StatelessCalls::renew);
    unary(Rpcs.CLOSE_EPHEMERAL_RESOURCE, StatelessCalls::close);
    unary(Rpcs.CALL_FUNCTION, StatelessCalls::callFunction);
    streaming(Rpcs.INVOKE_ACTION, StatelessCalls::invoke);
    unary(
        Rpcs.HEALTH,
        (exchange, empty) -> Wire.HealthCheckResponse.newBuilder().setStatus(SERVING).build());
    unary(
        Rpcs.STOP_PROVIDER,
        (exchange, empty) -> {
          exchange.lifecycle.stop();
          return empty;
        });
    unary(
        Rpcs.SHUTDOWN,
        (exchange, empty) -> {
          shutdown.run();
          return empty;
        });
  }

  /**
   * Returns a server for these calls on a free loopback port. Its socket factory must keep
   * strangers out.
   */
  OkHttpServerBuilder server() {
    OkHttpServerBuilder server =
        OkHttpServerBuilder.forPort(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                InsecureServerCredentials.create())
            .directExecutor()
            .transportExecutor(Threads::transport)
            .maxInboundMessageSize(Rpcs.MAX_MESSAGE_BYTES)
            .flowControlWindow(8 << 20);
    services.values().forEach(service -> server.addService(service.build()));
    return server;
  }

  private <Q, R> void unary(MethodDescriptor<Q, R> method, BiFunction<Exchange, Q, R> handler) {
    service(method)
        .addMethod(
            method,
            ServerCalls.asyncUnaryCall(
                (request, replies) ->
                    answer(
                        method,
                        replies,
                        exchange -> {
                          R reply = handler.apply(exchange, request);
                          Threads.inOneWrite(
                              () -> {
                                replies.onNext(reply);
                                replies.onCompleted();
                              });
                        })));
  }

  private <Q, R> void streaming(MethodDescriptor<Q, R> method, Streaming<Q, R> handler) {
    service(method)
        .addMethod(
            method,
            ServerCalls.asyncServerStreamingCall(
                (request, replies) ->
                    answer(
                        method,
                        replies,
                        exchange -> {
                          handler.answer(
                              exchange,
                              request,
                              event -> {
                                synchronized (replies) {
                                  replies.onNext(event);
                                }
                              });
                          replies.onCompleted();
                        })));
  }

  private ServerServiceDefinition.Builder service(MethodDescriptor<?, ?> method) {
    return services.computeIfAbsent(method.getServiceName(), ServerServiceDefinition::builder);
  }

  private void answer(
      MethodDescriptor<?, ?> method, StreamObserver<?> replies, Consumer<Exchange> handler) {
    Cancellation gone = new Cancellation();
    ((ServerCallStreamObserver<?>) replies).setOnCancelHandler(gone::cancel);
    Threads.answer(
        io.grpc.Context.current()
            .wrap(
                () -> {
                  try {
                    handler.accept(
                        new Exchange(lifecycle.get(), new Call(gone).retrying(), summaries));
                  } catch (RuntimeException | Error e) {
                    // Authors' exceptions were turned into diagnostics long before, so this one is
                    // Loam's own.
                    LOG.error("{} failed", method.getBareMethodName(), e);
                    replies.onError(
                        Status.INTERNAL
                            .withDescription(
                                e.getClass().getName()
                                    + " in Loam; run with TF_LOG=error to see where")
                            .asRuntimeException());
                  }
                }));
  }
}
