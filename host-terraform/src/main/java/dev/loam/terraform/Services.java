package dev.loam.terraform;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.wire.Protocol;
import dev.loam.wire.proto.GRPCControllerGrpc;
import dev.loam.wire.proto.HealthGrpc;
import dev.loam.wire.proto.HealthWire;
import dev.loam.wire.proto.ProviderGrpc;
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
        ProviderGrpc.getGetProviderSchemaMethod(),
        (exchange, empty) ->
            saved.map(SavedSchemas::schema).orElseGet(() -> SchemaCalls.schema(exchange.schema())));
    unary(
        ProviderGrpc.getGetResourceIdentitySchemasMethod(),
        (exchange, empty) ->
            saved
                .map(SavedSchemas::identities)
                .orElseGet(() -> SchemaCalls.identities(exchange.schema())));
    unary(
        ProviderGrpc.getGetFunctionsMethod(),
        (exchange, empty) ->
            Wire.GetFunctions.Response.newBuilder()
                .putAllFunctions(SchemaCalls.functions(exchange.schema()))
                .build());
    unary(ProviderGrpc.getValidateProviderConfigMethod(), ConfigCalls::validateProviderConfig);
    unary(ProviderGrpc.getConfigureProviderMethod(), ConfigCalls::configureProvider);
    unary(ProviderGrpc.getValidateResourceConfigMethod(), ConfigCalls::validateResourceConfig);
    unary(
        ProviderGrpc.getValidateDataResourceConfigMethod(),
        ConfigCalls::validateDataResourceConfig);
    unary(
        ProviderGrpc.getValidateEphemeralResourceConfigMethod(),
        ConfigCalls::validateEphemeralResourceConfig);
    unary(
        ProviderGrpc.getValidateListResourceConfigMethod(),
        ConfigCalls::validateListResourceConfig);
    unary(ProviderGrpc.getValidateActionConfigMethod(), ConfigCalls::validateActionConfig);
    unary(ProviderGrpc.getPlanActionMethod(), ConfigCalls::planAction);
    unary(ProviderGrpc.getUpgradeResourceStateMethod(), StateCalls::upgrade);
    unary(ProviderGrpc.getUpgradeResourceIdentityMethod(), StateCalls::upgradeIdentity);
    unary(ProviderGrpc.getMoveResourceStateMethod(), StateCalls::move);
    unary(ProviderGrpc.getImportResourceStateMethod(), StateCalls::load);
    unary(ProviderGrpc.getGenerateResourceConfigMethod(), StateCalls::generateConfig);
    streaming(ProviderGrpc.getListResourceMethod(), StateCalls::list);
    unary(ProviderGrpc.getReadResourceMethod(), ResourceCalls::read);
    unary(ProviderGrpc.getPlanResourceChangeMethod(), ResourceCalls::plan);
    unary(ProviderGrpc.getApplyResourceChangeMethod(), ResourceCalls::apply);
    unary(ProviderGrpc.getReadDataSourceMethod(), StatelessCalls::readData);
    unary(ProviderGrpc.getOpenEphemeralResourceMethod(), StatelessCalls::open);
    unary(ProviderGrpc.getRenewEphemeralResourceMethod(), StatelessCalls::renew);
    unary(ProviderGrpc.getCloseEphemeralResourceMethod(), StatelessCalls::close);
    unary(ProviderGrpc.getCallFunctionMethod(), StatelessCalls::callFunction);
    streaming(ProviderGrpc.getInvokeActionMethod(), StatelessCalls::invoke);
    unary(
        HealthGrpc.getCheckMethod(),
        (exchange, empty) ->
            HealthWire.HealthCheckResponse.newBuilder().setStatus(SERVING).build());
    unary(
        ProviderGrpc.getStopProviderMethod(),
        (exchange, empty) -> {
          exchange.lifecycle.stop();
          return empty;
        });
    unary(
        GRPCControllerGrpc.getShutdownMethod(),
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
            .maxInboundMessageSize(Protocol.MAX_MESSAGE_BYTES)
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
