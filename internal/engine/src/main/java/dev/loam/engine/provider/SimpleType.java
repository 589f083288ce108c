package dev.loam.engine.provider;

import dev.loam.api.Action;
import dev.loam.api.DataSource;
import dev.loam.api.Ephemeral;
import dev.loam.api.None;
import dev.loam.api.Renewable;
import dev.loam.engine.binding.Models;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.EphemeralResult;
import dev.loam.engine.plan.Results;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A data source, an ephemeral resource or an action, with the calls that run it. */
record SimpleType(Declared declared, Models models, Duration timeout) {

  Value read(Session session, Value config, Call call) {
    Value wanted = session.complete(models.schema(), config);
    return run(
        session,
        "read",
        wanted,
        call,
        (DataSource<Object, Object> source, Execution context) ->
            joined(wanted, context.throttled(() -> source.read(models.spec(wanted), context))));
  }

  EphemeralResult open(Session session, Value config, Call call) {
    Value wanted = session.complete(models.schema(), config);
    return run(
        session,
        "open",
        wanted,
        call,
        (Ephemeral<Object, Object> ephemeral, Execution context) ->
            lease(
                ephemeral, joined(wanted, ephemeral.open(models.spec(wanted), context)), context));
  }

  EphemeralResult renew(Session session, Bytes handle, Call call) {
    return resume(
        session,
        "renew",
        handle,
        call,
        (ephemeral, opened, context) -> {
          Declared.<Renewable<Object, Object>>erase(ephemeral).renew(models.state(opened), context);
          return lease(ephemeral, opened, context);
        });
  }

  void release(Session session, Bytes handle, Call call) {
    resume(
        session,
        "close",
        handle,
        call,
        (ephemeral, opened, context) -> {
          ephemeral.close(models.state(opened), context);
          return None.NONE;
        });
  }

  void invoke(Session session, Value config, Call call) {
    Value wanted = session.complete(models.schema(), config);
    run(
        session,
        "run",
        wanted,
        call,
        (Action<Object> action, Execution context) -> {
          action.run(models.spec(wanted), context);
          return None.NONE;
        });
  }

  private Value joined(Value arguments, Object results) {
    return Results.join(models.schema(), arguments, models.results().encode(results));
  }

  private EphemeralResult lease(
      Ephemeral<Object, Object> ephemeral, Value opened, Execution context) {
    String handle =
        new JsonObject()
            .put("state", StateJson.encode(opened, models.schema().type()))
            .put("private", PrivateData.EMPTY.withAuthors(context.privateState()).toBytes().text())
            .toString();
    Optional<Instant> renewAt =
        declared.is(Renewable.class)
            ? Optional.of(
                Instant.now()
                    .plus(
                        Declared.<Renewable<Object, Object>>erase(ephemeral)
                            .renewAfter(models.state(opened))))
            : Optional.empty();
    return new EphemeralResult(opened, Bytes.of(handle), renewAt);
  }

  private interface Resumed<T> {
    T run(Ephemeral<Object, Object> ephemeral, Value opened, Execution context) throws Exception;
  }

  private <T> T resume(Session session, String verb, Bytes handle, Call call, Resumed<T> body) {
    Value saved = Json.parse(handle.text());
    Value opened = StateJson.decode(saved.get("state"), models.schema().type());
    Execution execution =
        execution(session, verb, opened, call)
            .withPrivateState(PrivateData.of(Bytes.of(saved.get("private").asString())));
    // What a cancelled run has opened must still be closed.
    return execution
        .despiteStop()
        .run(
            declared,
            (Ephemeral<Object, Object> ephemeral, Execution context) ->
                body.run(ephemeral, opened, context));
  }

  private <I, T> T run(
      Session session, String verb, Value value, Call call, Execution.Work<I, T> work) {
    return execution(session, verb, value, call).run(declared, work);
  }

  private Execution execution(Session session, String verb, Value value, Call call) {
    return new Execution(session, call, verb + " " + declared.name(), timeout)
        .hiding(models.schema(), value);
  }
}
