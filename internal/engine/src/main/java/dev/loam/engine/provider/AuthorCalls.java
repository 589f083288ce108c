package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Batchable;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Calls a resource's own methods: singly, or together with other objects where both sides can. */
final class AuthorCalls {
  private static final int READS = 0;
  private static final int CHANGES = 1;

  private AuthorCalls() {}

  static Optional<State<Object, Object>> read(
      Resource<Object, Object> resource, State<Object, Object> last, Execution context)
      throws Exception {
    if (resource instanceof Batchable<Object, Object> batchable && context.batch().isPresent()) {
      return Declared.erase(
          together(
              READS,
              new Item(Optional.of(last), Optional.empty(), context),
              items -> batchable.readAll(List.copyOf(items))));
    }
    return requireNonNull(
        context.throttled(() -> resource.read(last, context)),
        "read returned null; return Optional.empty() for an object that is gone");
  }

  /** Creates, updates or deletes, and returns the results. */
  static Object change(
      Resource<Object, Object> resource,
      Optional<State<Object, Object>> prior,
      Optional<Object> spec,
      Execution context)
      throws Exception {
    if (resource instanceof Batchable<Object, Object> batchable && context.batch().isPresent()) {
      return together(
          CHANGES, new Item(prior, spec, context), items -> batchable.applyAll(List.copyOf(items)));
    }
    return context.throttled(
        () -> {
          if (spec.isEmpty()) {
            resource.delete(prior.orElseThrow(), context);
            return None.NONE;
          }
          return prior.isEmpty()
              ? resource.create(spec.get(), context)
              : ((Updatable<Object, Object>) resource).update(spec.get(), prior.get(), context);
        });
  }

  private interface Bulk {
    void serve(List<Item> items) throws Exception;
  }

  private static Object together(int stage, Item item, Bulk bulk) throws Exception {
    Consumer<List<Item>> serve =
        items -> {
          List<Execution> together = items.stream().map(Item::context).toList();
          Execution.shareSecrets(together);
          try {
            item.context()
                .throttled(
                    () -> {
                      bulk.serve(items);
                      return None.NONE;
                    });
          } catch (Exception e) {
            items.forEach(each -> each.failed(e));
          } finally {
            // The author may have named more secrets meanwhile.
            Execution.shareSecrets(together);
          }
        };
    try {
      item.context().batch().orElseThrow().join(stage, item, serve);
    } catch (InterruptedException e) {
      throw new RejectedException("it was still waiting for its batch", e);
    }
    item.failed(
        new IllegalStateException("the provider's batch call gave no answer for this object"));
    try {
      return item.answer.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private static final class Item
      implements Batchable.Lookup<Object, Object>, Batchable.Change<Object, Object> {
    final CompletableFuture<Object> answer = new CompletableFuture<>();
    private final Optional<State<Object, Object>> prior;
    private final Optional<Object> spec;
    private final Execution context;

    Item(Optional<State<Object, Object>> prior, Optional<Object> spec, Execution context) {
      this.prior = prior;
      this.spec = spec;
      this.context = context;
    }

    @Override
    public State<Object, Object> last() {
      return prior.orElseThrow();
    }

    @Override
    public Optional<State<Object, Object>> prior() {
      return prior;
    }

    @Override
    public Optional<Object> spec() {
      return spec;
    }

    @Override
    public Execution context() {
      return context;
    }

    @Override
    public void found(Optional<State<Object, Object>> state) {
      answer.complete(state);
    }

    @Override
    public void written(Object status) {
      answer.complete(status);
    }

    @Override
    public void deleted() {
      answer.complete(None.NONE);
    }

    @Override
    public void failed(Exception failure) {
      answer.completeExceptionally(failure);
    }
  }
}
