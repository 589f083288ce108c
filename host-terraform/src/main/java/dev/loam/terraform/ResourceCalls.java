package dev.loam.terraform;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.launcher.StartCache;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.UUID;

/** Answers the calls that read, plan and apply a managed resource. */
final class ResourceCalls {
  private ResourceCalls() {}

  static Wire.ReadResource.Response read(Exchange exchange, Wire.ReadResource.Request request) {
    // Until there is an answer, the response says that nothing has changed: a failed read is not
    // absence.
    Wire.ReadResource.Response.Builder response =
        Wire.ReadResource.Response.newBuilder()
            .setNewState(request.getCurrentState())
            .setPrivate(request.getPrivate());
    if (request.hasCurrentIdentity()) {
      response.setNewIdentity(request.getCurrentIdentity());
    }
    List<Wire.Diagnostic> diagnostics =
        exchange.attempt(
            () -> {
              Instance last =
                  exchange.instance(
                      request.getTypeName(),
                      request.getCurrentState(),
                      request.getPrivate(),
                      request.getCurrentIdentity());
              Instance now =
                  exchange
                      .lifecycle
                      .read(last, exchange.call)
                      .orElseGet(() -> exchange.schema().resource(request.getTypeName()).absent());
              response
                  .setNewState(exchange.state(now))
                  .setPrivate(Exchange.bytes(now.privateData()));
              exchange.identity(now).ifPresent(response::setNewIdentity);
            },
            () -> {
              if (request.getClientCapabilities().getDeferralAllowed()) {
                response.setDeferred(Exchange.SETTINGS_UNKNOWN);
              } else {
                exchange.call.warn(
                    Diagnostic.of(
                        "Not refreshed",
                        "The provider's settings are not known until apply, so this plan relies on"
                            + " the stored state."));
              }
              return true;
            });
    return response.addAllDiagnostics(diagnostics).build();
  }

  static Wire.PlanResourceChange.Response plan(
      Exchange exchange, Wire.PlanResourceChange.Request request) {
    StartCache.markTypical();
    Wire.PlanResourceChange.Response.Builder response =
        Wire.PlanResourceChange.Response.newBuilder();
    return response
        .addAllDiagnostics(
            exchange
                .about(request.getConfig(), request.getPriorState())
                .attempt(
                    () -> {
                      Instance prior =
                          exchange.instance(
                              request.getTypeName(),
                              request.getPriorState(),
                              request.getPriorPrivate(),
                              request.getPriorIdentity());
                      PlannedChange change =
                          exchange.lifecycle.plan(
                              prior,
                              exchange
                                  .request(
                                      Category.RESOURCE, request.getTypeName(), request.getConfig())
                                  .value(),
                              exchange.call);
                      response
                          .setPlannedState(exchange.state(change.planned()))
                          .setPlannedPrivate(Exchange.bytes(change.planned().privateData()));
                      // The protocol has no other way to stop Terraform from comparing such a
                      // number.
                      response.setLegacyTypeSystem(Msgpack.hasAmbiguousNumber(request.getConfig()));
                      exchange.identity(change.planned()).ifPresent(response::setPlannedIdentity);
                      change
                          .replacedBy()
                          .forEach(
                              path -> response.addRequiresReplace(AttributePaths.encode(path)));
                    }))
        .build();
  }

  static Wire.ApplyResourceChange.Response apply(
      Exchange exchange, Wire.ApplyResourceChange.Request request) {
    Wire.ApplyResourceChange.Response.Builder response =
        Wire.ApplyResourceChange.Response.newBuilder()
            .setNewState(request.getPriorState())
            .setPrivate(request.getPlannedPrivate());
    return response
        .addAllDiagnostics(
            exchange
                .about(request.getConfig(), request.getPriorState())
                .attempt(
                    () -> {
                      Instance prior =
                          exchange.instance(
                              request.getTypeName(),
                              request.getPriorState(),
                              request.getPlannedPrivate(),
                              request.getPlannedIdentity());
                      Instance planned =
                          exchange.instance(
                              request.getTypeName(),
                              request.getPlannedState(),
                              request.getPlannedPrivate(),
                              request.getPlannedIdentity());
                      Value config =
                          exchange
                              .request(
                                  Category.RESOURCE, request.getTypeName(), request.getConfig())
                              .value();
                      // The protocol has no way to store a checkpoint early. The last one comes
                      // back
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
                      response
                          .setNewState(exchange.state(applied.instance()))
                          .setPrivate(Exchange.bytes(applied.instance().privateData()));
                      exchange.identity(applied.instance()).ifPresent(response::setNewIdentity);
                      applied
                          .error(!prior.exists(), exchange.call::warn)
                          .ifPresent(
                              failure -> {
                                throw failure;
                              });
                    }))
        .build();
  }
}
