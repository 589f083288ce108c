package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.Outcome;
import dev.loam.api.Provider;
import dev.loam.api.ProviderException;
import dev.loam.api.Registry;
import dev.loam.api.State;
import dev.loam.api.model.Stable;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Value;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientExceptionsTest {
  static final class ApiException extends Exception {
    private static final long serialVersionUID = 1;
    final int code;

    ApiException(int code) {
      super("HTTP " + code);
      this.code = code;
    }
  }

  record Spec(String name) {}

  record Id(@Stable long id) {}

  interface Step {
    void run(Context context) throws Exception;
  }

  static final class Things implements Importable<Id, Spec, Id> {
    private static volatile boolean exists;
    private final Step create;

    Things(Step create) {
      this.create = create;
    }

    @Override
    public Id create(Spec spec, Context context) throws Exception {
      create.run(context);
      exists = true;
      return new Id(1);
    }

    @Override
    public Optional<State<Spec, Id>> read(State<Spec, Id> last, Context context) {
      return Optional.of(last).filter(any -> exists);
    }

    @Override
    public Optional<State<Spec, Id>> load(Id id, Context context) {
      return Optional.of(State.of(new Spec("a"), id));
    }

    @Override
    public void delete(State<Spec, Id> last, Context context) {
      exists = false;
    }
  }

  private static Provider provider(Step create) {
    return new Provider() {
      @Override
      public String name() {
        return "x";
      }

      @Override
      public void define(Registry registry) {
        registry
            .connect(None.class, none -> create)
            .classify(
                ApiException.class,
                e ->
                    e.code == 429
                        ? Outcome.TRY_AGAIN
                        : e.code < 500 ? Outcome.NOTHING_CHANGED : Outcome.UNKNOWN)
            .resource("thing", Things.class, Things::new)
            .visibleWithin(Duration.ZERO);
      }
    };
  }

  private static Failure.Effect effect(Step create) {
    try (Lifecycle lifecycle = new ProviderDefinition(provider(create), "").start(Map.of())) {
      lifecycle.configure(Value.object(Map.of()), new Call());
      ResourceType type = lifecycle.schema().resource("x_thing");
      Value config = Configs.conform(type.schema(), Value.fromJava(Map.of("name", "a")));
      Instance planned = lifecycle.plan(type.absent(), config, new Call()).planned();
      return lifecycle
          .apply(
              new ApplyRequest(type.absent(), planned, config, "key", (made, complete) -> {}),
              new Call())
          .failure()
          .orElseThrow()
          .effect();
    }
  }

  @ParameterizedTest
  @CsvSource({"401, REJECTED", "429, RETRYABLE", "500, UNCERTAIN"})
  void oneRuleSaysWhatAnExceptionMeansEvenAsACause(int code, Failure.Effect effect) {
    assertThat(
            effect(
                context -> {
                  throw new ApiException(code);
                }))
        .isEqualTo(effect);
    assertThat(
            effect(
                context -> {
                  throw new ExecutionException(new ApiException(code));
                }))
        .isEqualTo(effect);
  }

  @Test
  void noRuleSaysThatNothingChangedOnceSomethingMayHave() {
    assertThat(
            effect(
                context -> {
                  throw new ProviderException("half way", new ApiException(401));
                }))
        .isEqualTo(Failure.Effect.UNCERTAIN);
    assertThat(
            effect(
                context -> {
                  context.checkpoint(new Id(1));
                  throw new ApiException(401);
                }))
        .isEqualTo(Failure.Effect.UNCERTAIN);
    Deque<Integer> codes = new ArrayDeque<>(List.of(429, 401));
    assertThat(
            effect(
                context ->
                    context.await(
                        "it",
                        () -> {
                          throw new ApiException(codes.pop());
                        })))
        .isEqualTo(Failure.Effect.UNCERTAIN);
    assertThat(codes).isEmpty();
  }

  @Test
  void oneRecordMayBeBothTheResultsAndTheIdentity() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, provider(context -> {}))) {
      TestResource it = scenario.resource("x_thing");
      assertThat(it.apply(Map.of("name", "a")).get("id")).isEqualTo(Value.of(1));
      it.expectImport("1");
    }
  }
}
