package dev.loam.engine.provider;

import dev.loam.api.Operation;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.Results;
import dev.loam.engine.plan.Spelling;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.schema.Attribute;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one planned change, and works out what to store however it ends. */
final class ApplyOperation {

  private final ManagedType type;
  private final Session session;
  private final ApplyRequest request;
  private final Call call;
  private final Schema schema;
  private final Value prior;
  private final Value planned;
  private final PrivateData stored;

  /** What is known to exist so far. */
  private volatile Instance reached;

  private volatile @Nullable UnfinishedCreate unfinished;

  private ApplyOperation(ManagedType type, Session session, ApplyRequest request, Call call) {
    this.type = type;
    this.session = session;
    this.request = request;
    this.call = call;
    schema = type.schema();
    planned = request.planned().state();
    // A plan passes the prior private data through, as Terraform gives an apply only the planned.
    PrivateData data = PrivateData.of(request.planned().privateData());
    prior = ImportedObject.assumed(schema, request.prior().state(), planned, data);
    stored = ImportedObject.unmarked(data);
    reached = type.instance(prior, stored);
  }

  static Applied apply(ManagedType type, Session session, ApplyRequest request, Call call) {
    ApplyOperation applying = new ApplyOperation(type, session, request, call);
    try {
      return applying.planned.isNull() ? applying.delete() : applying.write();
    } catch (Failure failure) {
      UnfinishedCreate unfinished = applying.unfinished;
      if (unfinished != null
          && !applying.reached.exists()
          && failure.effect() == Failure.Effect.UNCERTAIN
          && !request.checkpoints().recordsCreates()) {
        return Applied.failed(
            unfinished.standIn(type, applying.planned),
            failure.map(
                error ->
                    new Diagnostic(
                        error.summary(),
                        error.detail() + "\n\n" + unfinished.advice(),
                        error.path())));
      }
      // The update may have set new keys, which the next read must look at.
      Instance left = applying.reached;
      return Applied.failed(
          failure.effect() == Failure.Effect.UNCERTAIN
              ? left.withState(ManagedKeys.claim(type.schema(), left.state(), applying.planned))
              : left,
          failure);
    }
  }

  private void note(UnfinishedCreate known) {
    if (!reached.exists() && unfinished != UnfinishedCreate.ACCEPTED) {
      unfinished = known;
      if (known == UnfinishedCreate.ACCEPTED) {
        request.checkpoints().accepted();
      }
    }
  }

  private Applied delete() {
    UnfinishedCreate.checkIdentified(type, prior);
    type.execution(session, call, Operation.DELETE, "delete", prior)
        .withPrivateState(stored)
        .run(
            type.declared,
            (Resource<Object, Object> resource, Execution context) -> {
              return AuthorCalls.change(
                  resource, Optional.of(type.models.state(prior)), Optional.empty(), context);
            });
    return Applied.done(type.description.absent());
  }

  private Applied write() {
    Set<String> resettable = Planner.resettable(schema, Defaults.fixed(schema, request.config()));
    if (!prior.isNull() && onlySpellingChanges()) {
      return Applied.done(
          type.instance(planned, new PrivateData(stored.authors(), resettable, stored.drift())));
    }
    Value arguments = WriteOnlyValues.restore(schema, planned, request.config());
    Execution execution =
        prior.isNull()
            ? type.execution(session, call, Operation.CREATE, "create", arguments)
            : type.execution(session, call, Operation.UPDATE, "update", arguments);
    execution
        .hiding(schema, prior)
        .withPrivateState(stored)
        .onRequest(this::note)
        .changing(request.idempotencyKey(), made -> checkpoint(made, execution));
    // Decoded first, so that a value which the model cannot hold is known to have changed nothing.
    Object spec =
        session.guard(
            "apply " + type.name(),
            schema,
            List.of(arguments),
            call,
            () -> type.models.spec(arguments));
    Optional<State<Object, Object>> before =
        prior.isNull()
            ? Optional.empty()
            : Optional.of(
                session.guard(
                    "apply " + type.name(),
                    schema,
                    List.of(prior),
                    call,
                    () -> type.models.state(prior)));
    List<Diagnostic> contradictions = new ArrayList<>();
    Value state =
        execution.run(
            type.declared,
            (Resource<Object, Object> resource, Execution context) -> {
              Object status = AuthorCalls.change(resource, before, Optional.of(spec), context);
              if (!reached.exists()) {
                // The object exists now, even if its results turn out to be unusable.
                reached =
                    type.instance(Results.join(schema, planned, Value.object(Map.of())), stored);
              }
              return Results.join(
                  schema,
                  planned,
                  type.models.results().encode(status),
                  (path, problem) ->
                      contradictions.add(
                          new Diagnostic("Bug in the provider", path + " " + problem, path)));
            });
    if (prior.isNull() && unfinished == UnfinishedCreate.ACCEPTED && type.options.readAfterWrite) {
      UnfinishedCreate.markUnseen(execution.privateState());
    }
    reached =
        type.instance(
            state,
            new PrivateData(Map.copyOf(execution.privateState()), resettable, Optional.empty()));
    if (!contradictions.isEmpty()) {
      throw new Failure(contradictions, Failure.Effect.UNCERTAIN, Duration.ZERO);
    }
    return type.options.readAfterWrite
        ? new ReadBack(type, session, request, call).after(reached, prior)
        : Applied.done(reached);
  }

  private boolean onlySpellingChanges() {
    return planned.isWhollyKnown()
        && stored.drift().isEmpty()
        && type.changedArguments(prior, planned).isEmpty()
        && schema.attributes().stream()
            .filter(Attribute::isResult)
            .allMatch(result -> planned.get(result.name()).equals(prior.get(result.name())));
  }

  private void checkpoint(Object made, Execution execution) {
    Value state;
    if (made instanceof State<?, ?> whole) {
      // A write-only value counts as sent only when the whole change has worked.
      state =
          type.timeouts.copy(
              planned,
              Spelling.keep(
                  schema,
                  prior,
                  ManagedKeys.only(schema, type.models.value(whole), List.of(prior, planned))));
    } else {
      state =
          Results.join(
              schema, prior.isNull() ? planned : prior, type.models.results().encode(made));
    }
    execution.hiding(schema, state);
    reached = type.instance(state, stored.withAuthors(execution.privateState()));
    request.checkpoints().reached(reached, false);
  }
}
