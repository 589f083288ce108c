package dev.loam.terraform;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.launcher.StartCache;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import dev.loam.wire.Places;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.UUID;

/** Answers the calls that read, plan and apply a managed resource. */
final class ResourceCalls {
  private ResourceCalls() {}

  static Wire.ReadReply read(Exchange exchange, Wire.ReadRequest request) {
    // Until there is an answer, the reply says that nothing has changed: a failed read is not
    // absence.
    Wire.ReadReply.Builder reply =
        Wire.ReadReply.newBuilder()
            .setState(request.getState())
            .setPrivateData(request.getPrivateData());
    if (request.hasIdentity()) {
      reply.setIdentity(request.getIdentity());
    }
    List<Wire.Problem> problems =
        exchange.attempt(
            () -> {
              Instance last =
                  exchange.instance(
                      request.getType(),
                      request.getState(),
                      request.getPrivateData(),
                      request.getIdentity());
              Instance now =
                  exchange
                      .lifecycle
                      .read(last, exchange.call)
                      .orElseGet(() -> exchange.schema().resource(request.getType()).absent());
              reply.setState(exchange.state(now)).setPrivateData(Exchange.bytes(now.privateData()));
              exchange.identity(now).ifPresent(reply::setIdentity);
            },
            () -> {
              if (request.getAbilities().getDeferral()) {
                reply.setDeferral(Exchange.SETTINGS_UNKNOWN);
              } else {
                exchange.call.warn(
                    Diagnostic.warning(
                        "Not refreshed",
                        "The provider's settings are not known until apply, so this plan relies on"
                            + " the stored state.",
                        AttributePath.ROOT));
              }
              return true;
            });
    return reply.addAllProblems(problems).build();
  }

  static Wire.PlanReply plan(Exchange exchange, Wire.PlanRequest request) {
    StartCache.markTypical();
    Wire.PlanReply.Builder reply = Wire.PlanReply.newBuilder();
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Instance prior =
                      exchange.instance(
                          request.getType(),
                          request.getPrior(),
                          request.getPrivateData(),
                          request.getIdentity());
                  PlannedChange change =
                      exchange.lifecycle.plan(
                          prior,
                          exchange
                              .request(Category.RESOURCE, request.getType(), request.getConfig())
                              .value(),
                          exchange.call);
                  reply
                      .setPlanned(exchange.state(change.planned()))
                      .setPrivateData(Exchange.bytes(change.planned().privateData()));
                  exchange.identity(change.planned()).ifPresent(reply::setIdentity);
                  change.replacedBy().forEach(path -> reply.addReplacedBy(Places.encode(path)));
                }))
        .build();
  }

  static Wire.ApplyReply apply(Exchange exchange, Wire.ApplyRequest request) {
    Wire.ApplyReply.Builder reply =
        Wire.ApplyReply.newBuilder()
            .setState(request.getPrior())
            .setPrivateData(request.getPrivateData());
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Instance prior =
                      exchange.instance(
                          request.getType(),
                          request.getPrior(),
                          request.getPrivateData(),
                          request.getIdentity());
                  Instance planned =
                      exchange.instance(
                          request.getType(),
                          request.getPlanned(),
                          request.getPrivateData(),
                          request.getIdentity());
                  Value config =
                      exchange
                          .request(Category.RESOURCE, request.getType(), request.getConfig())
                          .value();
                  // The protocol has no way to store a checkpoint early. The last one comes back
                  // with a failure.
                  Applied applied =
                      exchange.lifecycle.apply(
                          new ApplyRequest(
                              prior,
                              planned,
                              config,
                              UUID.randomUUID().toString(),
                              (made, complete) -> {}),
                          exchange.call);
                  reply
                      .setState(exchange.state(applied.instance()))
                      .setPrivateData(Exchange.bytes(applied.instance().privateData()));
                  exchange.identity(applied.instance()).ifPresent(reply::setIdentity);
                  if (applied.failure().isPresent() || !applied.unsettled().isEmpty()) {
                    throw applied.failure().orElseGet(() -> Failure.of(applied.unsettled()));
                  }
                }))
        .build();
  }
}
