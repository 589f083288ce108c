package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.State;
import dev.loam.api.Versions;
import dev.loam.api.model.Range;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
  record Spec(String name) {}

  record Id(String name) {}

  static final class Thing extends Fake.Plain<Spec> {}

  @Test
  void aTypeHasAnIdentityWithoutBeingImportable() {
    Engine engine = new Engine(new Thing().provider(options -> options.identity(Id.class)));
    engine.apply("{'name': 'a'}");
    assertThat(engine.state.identity().get("name")).isEqualTo(Value.of("a"));
    assertThatThrownBy(
            () -> engine.lifecycle.load(new Request("fake_it", Value.of("a")), new Call()))
        .hasMessageContaining("does not support import");
  }

  @Test
  void aClientLearnsTheVersions() {
    List<Versions> seen = new ArrayList<>();
    Engine engine =
        new Engine(
            Fake.defining(
                registry ->
                    registry
                        .connectWithVersions(None.class, (none, versions) -> seen.add(versions))
                        .resource("it", Thing.class, client -> new Thing())));
    engine.apply("{'name': 'a'}");
    assertThat(seen)
        .singleElement()
        .satisfies(
            versions -> {
              assertThat(versions.provider()).hasValue("1.2.3");
              assertThat(versions.loam()).matches("\\d+\\.\\d+\\.\\d+.*");
              assertThat(versions.terraform()).isEmpty();
            });
  }

  @ParameterizedTest
  @CsvSource({
    "'', registry.terraform.io/acme/notes, true",
    "'', example.com/acme/notes-beta, true",
    "'', registry.terraform.io/acme/memos, false",
    "Acme/notes, registry.opentofu.org/acme/notes, true",
    "acme/notes, registry.terraform.io/notacme/notes, false",
    "example.com/acme/notes, registry.terraform.io/acme/notes, false"
  })
  void stateMovesOnlyFromTheProviderThatWasDeclared(
      String declared, String source, boolean accepted) {
    Engine engine =
        new Engine(
            new Thing()
                .provider(
                    options -> {
                      if (declared.isEmpty()) {
                        options.movedFrom("notes_note", (state, version) -> state);
                      } else {
                        options.movedFrom(declared, "notes_note", (state, version) -> state);
                      }
                    }));
    Supplier<Instance> move =
        () ->
            engine.lifecycle.move(
                source,
                new StoredState("notes_note", 0, "{\"name\": \"a\"}"),
                "fake_it",
                new Call());
    if (accepted) {
      assertThat(move.get().state().get("name")).isEqualTo(Value.of("a"));
    } else {
      assertThatThrownBy(move::get).hasMessageContaining("this one is from " + source);
    }
  }

  @Test
  void anUpdateWaitsUntilReadsStopShowingTheOldValue() {
    AtomicInteger staleReads = new AtomicInteger();
    Fake<Spec, None> lagging =
        new Fake.Plain<Spec>() {
          @Override
          public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
              throws Exception {
            return calls.contains("update") && staleReads.incrementAndGet() < 3
                ? Optional.of(State.of(new Spec("old"), None.NONE))
                : super.read(last, context);
          }
        };
    Engine engine = new Engine(lagging.provider());
    engine.apply("{'name': 'old'}");
    engine.apply("{'name': 'new'}");
    assertThat(engine.plansNothing("{'name': 'new'}")).isTrue();
  }

  record Ranged(@Range(min = 1) int size) {}

  @Test
  void anAnnotationWithNoEffectIsRefused() {
    Provider provider =
        new Fake<Spec, Ranged>() {
          @Override
          Ranged results(Spec spec, Context context) {
            return new Ranged(0);
          }
        }.provider();
    assertThatThrownBy(() -> new ProviderDefinition(provider, ""))
        .hasMessageContaining("Ranged.size: @Range");
  }
}
