package dev.loam.authoring;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.ResourceOptions;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.AdHoc;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * A resource whose server is one variable. A subclass names the models and says what the server
 * does.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
abstract class Fake<S, R> implements Updatable<S, R> {
  final List<String> calls = new CopyOnWriteArrayList<>();
  volatile State<S, R> stored;

  abstract R results(S spec, Context context) throws Exception;

  /** Returns the arguments as the server keeps them. */
  S keep(S spec) {
    return spec;
  }

  @Override
  public R create(S spec, Context context) throws Exception {
    return write("create", spec, context);
  }

  @Override
  public R update(S spec, State<S, R> prior, Context context) throws Exception {
    return write("update", spec, context);
  }

  private R write(String call, S spec, Context context) throws Exception {
    calls.add(call);
    stored = State.of(keep(spec), results(spec, context));
    return stored.status();
  }

  @Override
  public Optional<State<S, R>> read(State<S, R> last, Context context) throws Exception {
    return Optional.ofNullable(stored);
  }

  @Override
  public void delete(State<S, R> last, Context context) {
    calls.add("delete");
    stored = null;
  }

  /** Returns a provider with this as {@code fake_it}. */
  Provider provider() {
    return provider(options -> {});
  }

  @SuppressWarnings("unchecked")
  Provider provider(Consumer<ResourceOptions<S, R, None>> options) {
    return defining(
        registry ->
            options.accept(registry.resource("it", (Class<Fake<S, R>>) getClass(), () -> this)));
  }

  static Provider defining(Consumer<Registry> definition) {
    return new AdHoc("fake", registry -> definition.accept(registry));
  }

  /** Reads arguments from JSON that has single quotes in place of double ones. */
  static Map<String, Value> json(String text) {
    return Json.parse(text.replace('\'', '"')).entries();
  }

  /** A fake with no results. */
  abstract static class Plain<S> extends Fake<S, None> {
    @Override
    None results(S spec, Context context) throws Exception {
      return None.NONE;
    }
  }
}
