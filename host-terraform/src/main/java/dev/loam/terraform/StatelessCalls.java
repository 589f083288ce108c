package dev.loam.terraform;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.Lease;
import dev.loam.engine.lifecycle.Request;
import dev.loam.launcher.StartCache;
import dev.loam.schema.Attribute;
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

  static Wire.DataReply readData(Exchange exchange, Wire.DataRequest request) {
    StartCache.markTypical();
    Wire.DataReply.Builder reply = Wire.DataReply.newBuilder();
    Supplier<Type> type =
        () -> exchange.schema().of(Category.DATA_SOURCE, request.getType()).type();
    return reply
        .addAllProblems(
            exchange.attemptOrDefer(
                request.getAbilities(),
                () ->
                    reply.setState(
                        Msgpack.message(
                            exchange.lifecycle.readData(
                                exchange.request(
                                    Category.DATA_SOURCE, request.getType(), request.getConfig()),
                                exchange.call),
                            type.get())),
                () ->
                    reply
                        .setState(Msgpack.message(Value.unknown(type.get()), type.get()))
                        .setDeferral(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.OpenReply open(Exchange exchange, Wire.ConfigRequest request) {
    Wire.OpenReply.Builder reply = Wire.OpenReply.newBuilder();
    Supplier<Type> type = () -> exchange.schema().of(Category.EPHEMERAL, request.getType()).type();
    return reply
        .addAllProblems(
            exchange.attemptOrDefer(
                request.getAbilities(),
                () -> {
                  Lease lease =
                      exchange.lifecycle.open(
                          exchange.request(
                              Category.EPHEMERAL, request.getType(), request.getConfig()),
                          exchange.call);
                  reply
                      .setResult(Msgpack.message(lease.result(), type.get()))
                      .setHandle(Exchange.bytes(lease.handle()));
                  lease.renewAt().map(StatelessCalls::moment).ifPresent(reply::setRenewAt);
                },
                () ->
                    reply
                        .setResult(Msgpack.message(Value.unknown(type.get()), type.get()))
                        .setDeferral(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.RenewReply renew(Exchange exchange, Wire.HandleRequest request) {
    Wire.RenewReply.Builder reply = Wire.RenewReply.newBuilder().setHandle(request.getHandle());
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Lease lease =
                      exchange.lifecycle.renew(
                          request.getType(),
                          Bytes.of(request.getHandle().toByteArray()),
                          exchange.call);
                  reply.setHandle(Exchange.bytes(lease.handle()));
                  lease.renewAt().map(StatelessCalls::moment).ifPresent(reply::setRenewAt);
                }))
        .build();
  }

  static Wire.ProblemsFirst close(Exchange exchange, Wire.HandleRequest request) {
    return ConfigCalls.problems(
        exchange,
        () -> {
          // An open that failed or was deferred left no handle, and nothing to close.
          if (!request.getHandle().isEmpty()) {
            exchange.lifecycle.release(
                request.getType(), Bytes.of(request.getHandle().toByteArray()), exchange.call);
          }
        });
  }

  static void invoke(
      Exchange exchange, Wire.ConfigRequest request, Consumer<Wire.ActionEvent> events) {
    exchange.call.onProgress(
        message ->
            events.accept(
                Wire.ActionEvent.newBuilder()
                    .setProgress(Wire.ActionEvent.Progress.newBuilder().setMessage(message))
                    .build()));
    Wire.ProblemsFirst problems =
        ConfigCalls.problems(
            exchange,
            () ->
                exchange.lifecycle.invoke(
                    exchange.request(Category.ACTION, request.getType(), request.getConfig()),
                    exchange.call));
    events.accept(Wire.ActionEvent.newBuilder().setCompleted(problems).build());
  }

  static Wire.CallReply callFunction(Exchange exchange, Wire.CallRequest request) {
    FunctionType function = exchange.schema().function(request.getName());
    try {
      Value result =
          exchange.lifecycle.callFunction(
              new Request(request.getName(), arguments(function, request.getArgumentsList())),
              exchange.call);
      return Wire.CallReply.newBuilder()
          .setResult(Msgpack.message(result, function.result()))
          .build();
    } catch (Failure failure) {
      Diagnostic first = failure.errors().get(0);
      Wire.CallReply.Error.Builder error =
          Wire.CallReply.Error.newBuilder().setText(first.detail());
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
          error.setArgument(i);
        }
      }
      return Wire.CallReply.newBuilder().setError(error).build();
    }
  }

  private static Value arguments(FunctionType function, List<Wire.Encoded> given) {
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

  private static Wire.Moment moment(Instant instant) {
    return Wire.Moment.newBuilder()
        .setSeconds(instant.getEpochSecond())
        .setNanos(instant.getNano())
        .build();
  }
}
