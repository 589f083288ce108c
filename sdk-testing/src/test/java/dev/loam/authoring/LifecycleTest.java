package dev.loam.authoring;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Action;
import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.ProviderException;
import dev.loam.api.ProviderFunction;
import dev.loam.api.Renewable;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.model.Default;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.api.model.Variadic;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an author can add beyond create, read, update and delete, on terraform and on tofu. */
class LifecycleTest {
  record Topic(
      String cluster,
      String name,
      @Default("1") int size,
      @Deprecation("Use size.") @FromEnvironment("FROM_OUTSIDE") Optional<String> old) {}

  record Status(@Stable String id, String summary) {}

  record Id(String cluster, String name) {}

  record Query(String cluster) {}

  static class Topics extends Fake<Topic, Status>
      implements Importable<Id, Topic, Status>, Listable<Query, Topic, Status> {
    @Override
    Status results(Topic spec, Context context) throws Exception {
      return new Status("id", spec.name() + " of " + spec.size());
    }

    @Override
    public Optional<State<Topic, Status>> load(Id id, Context context) throws Exception {
      Topic found = new Topic(id.cluster(), id.name(), 3, Optional.of("outside"));
      stored = id.name().equals("missing") ? null : State.of(found, results(found, context));
      return Optional.ofNullable(stored);
    }

    @Override
    public Stream<State<Topic, Status>> list(Query query, Context context) {
      return Stream.iterate(1, i -> i + 1)
          .map(
              i ->
                  State.of(
                      new Topic(query.cluster(), "t" + i, i, Optional.empty()),
                      new Status("id", "")));
    }
  }

  record Before(String cluster, String title, String size) {}

  record Parts(@Size(min = 1) String separator, @Variadic List<Integer> numbers) {}

  static final class Join implements ProviderFunction<Parts, List<String>> {
    @Override
    public List<String> call(Parts parts) {
      return List.of(
          parts.numbers().stream().map(String::valueOf).collect(joining(parts.separator())));
    }
  }

  record Token(Secret<String> value) {}

  record Tokens(List<String> events) implements Renewable<Query, Token> {
    @Override
    public Token open(Query spec, Context context) {
      events.add("open");
      context.privateState().put("lease", "7");
      return new Token(Secret.of("MARKER-" + spec.cluster()));
    }

    @Override
    public Duration renewAfter(State<Query, Token> opened) {
      return Duration.ofMillis(200);
    }

    @Override
    public void renew(State<Query, Token> opened, Context context) {
      events.add("renew");
    }

    @Override
    public void close(State<Query, Token> opened, Context context) {
      events.add("close " + opened.status().value().reveal() + " " + context.privateState());
    }
  }

  static final class Restart implements Action<Query> {
    @Override
    public void run(Query spec, Context context) {
      context.progress("restarting " + spec.cluster());
      if (spec.cluster().equals("stuck")) {
        throw new ProviderException("it did not come back");
      }
    }
  }
}
