package dev.loam.engine.provider;

import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.Operation;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.api.Watchable;
import dev.loam.engine.binding.Model;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.plan.Results;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The operations that observe managed objects without changing them. */
final class ReadOperations {
  private ReadOperations() {}

  static Optional<Instance> read(ManagedType type, Session session, Instance last, Call call) {
    if (UnfinishedCreate.madeNothing(type, session, last, call)) {
      return Optional.empty();
    }
    PrivateData stored = PrivateData.of(last.privateData());
    return type.execution(session, call, Operation.READ, "read", last.state())
        .withPrivateState(stored)
        .run(
            type.declared,
            (Resource<Object, Object> resource, Execution context) -> {
              State<Object, Object> known = type.models.state(last.state());
              Optional<State<Object, Object>> found = AuthorCalls.read(resource, known, context);
              UnfinishedCreate.afterRead(type, found.isPresent(), context.privateState());
              return found.map(
                  state -> {
                    if (state.drift().isPresent()
                        && type.schema().attributes().stream().noneMatch(Attribute::isResult)) {
                      throw new IllegalStateException(
                          "read reported drift, but a plan cannot show it; add a result to"
                              + " the resource");
                    }
                    Value observed =
                        isSame(state, known) ? last.state() : type.observed(state, last.state());
                    context.hiding(type.schema(), observed);
                    return type.instance(
                        ImportedObject.afterRead(type.schema(), observed, context.privateState()),
                        new PrivateData(
                            Map.copyOf(context.privateState()),
                            stored.resettable(),
                            state.drift().map(context::clean)));
                  });
            });
  }

  /**
   * A read that finds no change often returns what it was given, which need not be converted back.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(State<Object, Object> a, State<Object, Object> b) {
    return a.spec() == b.spec() && a.status() == b.status();
  }

  static Instance load(ManagedType type, Session session, Value given, Call call) {
    Identity identity =
        type.identity
            .filter(any -> type.declared.is(Importable.class))
            .orElseThrow(
                () ->
                    Failure.of(
                        "Cannot import " + type.name(),
                        "This resource type does not support import."));
    Object id =
        session.guard(
            "import " + type.name(),
            identity.schema(),
            List.of(),
            call,
            () -> identity.decode(given, call));
    Value nothing = type.description.absent().state();
    return type.execution(session, call, Operation.READ, "import", nothing)
        .run(
            type.declared,
            (Importable<Object, Object, Object> resource, Execution context) ->
                context
                    .throttled(() -> resource.load(id, context))
                    .map(
                        state -> {
                          Value loaded = type.observed(state, nothing);
                          ImportedObject.mark(type, loaded, context.privateState());
                          return found(type, loaded, context);
                        }))
        .orElseThrow(
            () ->
                Failure.notFound(
                    type.name(), "There is no object with the identity " + given + "."));
  }

  static Optional<Instance> find(ManagedType type, Session session, Value planned, Call call) {
    Schema schema = type.schema();
    return type.execution(session, call, Operation.READ, "look for", planned)
        .run(
            type.declared,
            (Findable<Object, Object> resource, Execution context) ->
                context
                    .throttled(() -> resource.find(type.models.spec(planned), context))
                    .map(
                        status ->
                            found(
                                type,
                                Results.join(schema, planned, type.models.results().encode(status)),
                                context)));
  }

  static void list(
      ManagedType type,
      Session session,
      Value config,
      long limit,
      Consumer<Instance> sink,
      Call call) {
    Model query = type.query.orElseThrow();
    Value wanted =
        session.complete(
            query.schema(), config.isNull() ? Configs.conform(query.schema(), config) : config);
    Value nothing = type.description.absent().state();
    // A retry starts again, and must not report an object twice.
    Set<Value> reported = new HashSet<>();
    type.execution(session, call, Operation.READ, "list", nothing)
        .hiding(query.schema(), wanted)
        .run(
            type.declared,
            (Listable<Object, Object, Object> resource, Execution context) -> {
              try (Stream<State<Object, Object>> states =
                  resource.list(query.decode(wanted), context)) {
                states
                    .limit(limit)
                    .map(state -> found(type, type.observed(state, nothing), context))
                    .filter(instance -> reported.add(instance.identity()))
                    .forEachOrdered(sink);
              }
              return None.NONE;
            });
  }

  static Cancellation.Subscription watch(
      ManagedType type, Session session, Instance current, Runnable changed, Call call) {
    AutoCloseable watch =
        type.execution(session, call, Operation.READ, "watch", current.state())
            .run(
                type.declared,
                (Watchable<Object, Object> resource, Execution context) ->
                    resource.watch(type.models.state(current.state()), changed));
    return () ->
        session.guard(
            "stop watching " + type.name(),
            type.schema(),
            List.of(current.state()),
            new Call(),
            () -> {
              watch.close();
              return None.NONE;
            });
  }

  private static Instance found(ManagedType type, Value state, Execution context) {
    return type.instance(state, PrivateData.EMPTY.withAuthors(context.privateState()));
  }
}
