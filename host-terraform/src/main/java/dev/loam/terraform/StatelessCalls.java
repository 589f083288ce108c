package dev.loam.terraform;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.EphemeralResult;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.Request;
import dev.loam.launcher.StartCache;
import dev.loam.schema.Attribute;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers the calls for data sources, ephemeral resources, functions and actions. */
final class StatelessCalls {
  private StatelessCalls() {}

  static Wire.ReadDataSource.Response readData(
      Exchange exchange, Wire.ReadDataSource.Request request) {
    StartCache.markTypical();
    Wire.ReadDataSource.Response.Builder response = Wire.ReadDataSource.Response.newBuilder();
    Supplier<Type> type =
        () -> exchange.schema().of(Category.DATA_SOURCE, request.getTypeName()).type();
    return response
        .addAllDiagnostics(
            exchange.attemptOrDefer(
                request.getClientCapabilities(),
                () ->
                    response.setState(
                        Msgpack.message(
                            exchange.lifecycle.readData(
                                exchange.request(
                                    Category.DATA_SOURCE,
                                    request.getTypeName(),
                                    request.getConfig()),
                                exchange.call),
                            type.get())),
                () ->
                    response
                        .setState(Msgpack.message(Value.unknown(type.get()), type.get()))
                        .setDeferred(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.OpenEphemeralResource.Response open(
      Exchange exchange, Wire.OpenEphemeralResource.Request request) {
    Wire.OpenEphemeralResource.Response.Builder response =
        Wire.OpenEphemeralResource.Response.newBuilder();
    Supplier<Type> type =
        () -> exchange.schema().of(Category.EPHEMERAL, request.getTypeName()).type();
    return response
        .addAllDiagnostics(
            exchange.attemptOrDefer(
                request.getClientCapabilities(),
                () -> {
                  EphemeralResult lease =
                      exchange.lifecycle.open(
                          exchange.request(
                              Category.EPHEMERAL, request.getTypeName(), request.getConfig()),
                          exchange.call);
                  response
                      .setResult(Msgpack.message(lease.result(), type.get()))
                      .setPrivate(Exchange.bytes(lease.handle()));
                  lease.renewAt().map(StatelessCalls::moment).ifPresent(response::setRenewAt);
                },
                () ->
                    response
                        .setResult(Msgpack.message(Value.unknown(type.get()), type.get()))
                        .setDeferred(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.RenewEphemeralResource.Response renew(
      Exchange exchange, Wire.RenewEphemeralResource.Request request) {
    Wire.RenewEphemeralResource.Response.Builder response =
        Wire.RenewEphemeralResource.Response.newBuilder().setPrivate(request.getPrivate());
    return response
        .addAllDiagnostics(
            exchange.attempt(
                () -> {
                  EphemeralResult lease =
                      exchange.lifecycle.renew(
                          request.getTypeName(),
                          Bytes.of(request.getPrivate().toByteArray()),
                          exchange.call);
                  response.setPrivate(Exchange.bytes(lease.handle()));
                  lease.renewAt().map(StatelessCalls::moment).ifPresent(response::setRenewAt);
                }))
        .build();
  }

  static Wire.CloseEphemeralResource.Response close(
      Exchange exchange, Wire.CloseEphemeralResource.Request request) {
    Runnable work =
        () -> {
          // An open that failed or was deferred left no handle, and nothing to close.
          if (!request.getPrivate().isEmpty()) {
            exchange.lifecycle.release(
                request.getTypeName(), Bytes.of(request.getPrivate().toByteArray()), exchange.call);
          }
        };
    return Wire.CloseEphemeralResource.Response.newBuilder()
        .addAllDiagnostics(exchange.attempt(work))
        .build();
  }

  static void invoke(
      Exchange exchange,
      Wire.InvokeAction.Request request,
      Consumer<Wire.InvokeAction.Event> events) {
    exchange.call.onProgress(
        message ->
            events.accept(
                Wire.InvokeAction.Event.newBuilder()
                    .setProgress(Wire.InvokeAction.Event.Progress.newBuilder().setMessage(message))
                    .build()));
    List<Wire.Diagnostic> diagnostics =
        exchange.attempt(
            () ->
                exchange.lifecycle.invoke(
                    exchange.request(Category.ACTION, request.getActionType(), request.getConfig()),
                    exchange.call));
    events.accept(
        Wire.InvokeAction.Event.newBuilder()
            .setCompleted(
                Wire.InvokeAction.Event.Completed.newBuilder().addAllDiagnostics(diagnostics))
            .build());
  }

  static Wire.CallFunction.Response callFunction(
      Exchange exchange, Wire.CallFunction.Request request) {
    FunctionType function = exchange.schema().function(request.getName());
    try {
      Value result =
          exchange.lifecycle.callFunction(
              new Request(request.getName(), arguments(function, request.getArgumentsList())),
              exchange.call);
      return Wire.CallFunction.Response.newBuilder()
          .setResult(Msgpack.message(result, function.result()))
          .build();
    } catch (Failure failure) {
      Diagnostic first = failure.errors().get(0);
      Wire.FunctionError.Builder error = Wire.FunctionError.newBuilder().setText(first.detail());
      for (int i = 0;
          i < Math.min(function.parameters().size(), request.getArgumentsCount());
          i++) {
        if (!first.path().isRoot()
            && first
                .path()
                .steps()
                .get(0)
                .attribute()
                .equals(Optional.of(function.parameters().get(i).name()))) {
          error.setFunctionArgument(i);
        }
      }
      return Wire.CallFunction.Response.newBuilder().setError(error).build();
    }
  }

  private static Value arguments(FunctionType function, List<Wire.DynamicValue> given) {
    Map<String, Value> arguments = new HashMap<>();
    for (int i = 0; i < function.parameters().size(); i++) {
      Attribute parameter = function.parameters().get(i);
      if (function.variadic() && i == function.parameters().size() - 1) {
        Type element = parameter.type().element();
        arguments.put(
            parameter.name(),
            Value.list(
                element,
                given.stream()
                    .skip(i)
                    .map(argument -> Exchange.decode(argument, element))
                    .toList()));
      } else {
        arguments.put(parameter.name(), Exchange.decode(given.get(i), parameter.type()));
      }
    }
    return Value.object(arguments);
  }

  private static Wire.Timestamp moment(Instant instant) {
    return Wire.Timestamp.newBuilder()
        .setSeconds(instant.getEpochSecond())
        .setNanos(instant.getNano())
        .build();
  }
}
