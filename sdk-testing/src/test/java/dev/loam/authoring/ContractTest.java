package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each check of the contract, against a resource that breaks just that one. */
class ContractTest {
  record Spec(String name, Optional<String> note) {}

  record Id(String name) {}

  /** A sound resource, which needs its private state to delete. */
  static class Notes implements Updatable<Spec, None>, Importable<Id, Spec, None> {
    volatile Spec stored;

    void store(Spec spec) {
      stored = spec;
    }

    @Override
    public None create(Spec spec, Context context) {
      context.privateState().put("etag", "1");
      store(spec);
      return None.NONE;
    }

    @Override
    public None update(Spec spec, State<Spec, None> prior, Context context) {
      return create(spec, context);
    }

    @Override
    public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return Optional.ofNullable(stored).map(last::withSpec);
    }

    @Override
    public Optional<State<Spec, None>> load(Id id, Context context) {
      return Optional.ofNullable(stored).map(spec -> State.of(spec, None.NONE));
    }

    @Override
    public void delete(State<Spec, None> last, Context context) {
      assertThat(context.privateState()).containsKey("etag");
      store(null);
    }
  }

  /** Its API does not report the note. */
  static final class Secretive extends Notes {
    @Override
    public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return super.read(last, context).map(found -> last);
    }

    @Override
    public Optional<State<Spec, None>> load(Id id, Context context) {
      return Optional.of(State.of(new Spec(id.name(), Optional.empty()), None.NONE));
    }
  }

  @SuppressWarnings("unchecked")
  static void check(TestHost host, Notes notes, Duration lag, String... unreadable) {
    Class<Notes> type = (Class<Notes>) notes.getClass();
    try (Scenario scenario =
        Scenario.on(
            host,
            Fake.defining(
                registry -> registry.resource("note", type, () -> notes).visibleWithin(lag)))) {
      scenario
          .resource(type)
          .checkContract(
              new Spec("a", Optional.of("old")), new Spec("a", Optional.of("new")), unreadable);
    }
  }

  static void fails(TestHost host, Notes notes, String... texts) {
    assertThatThrownBy(() -> check(host, notes, Duration.ZERO))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(texts);
  }

  @OnTerraforms
  void anUpdateThatSendsNothingFails(TestHost host) {
    Notes notes =
        new Notes() {
          @Override
          public None update(Spec spec, State<Spec, None> prior, Context context) {
            return None.NONE;
          }
        };
    fails(host, notes, "note was accepted, but still reads back as it was before");
    assertThat(notes.stored).isNull();
  }

  @Test
  void aReadThatNeverFindsTheObjectFailsTheSecondPlan() {
    fails(
        TestHost.IN_PROCESS,
        new Notes() {
          @Override
          public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
            return Optional.empty();
          }
        },
        "Have read find the object that create made");
  }

  @OnTerraforms
  void anImportThatLosesAnAttributeFails(TestHost host) {
    fails(host, new Secretive(), "note is null, not \"old\"", "Have load return the whole");
  }

  @Test
  void anAttributeThatIsNamedAsUnreadableNeedNotBeImported() {
    check(TestHost.IN_PROCESS, new Secretive(), Duration.ZERO, "note");
    assertThatThrownBy(() -> check(TestHost.IN_PROCESS, new Secretive(), Duration.ZERO, "nte"))
        .hasMessageContaining("Did you mean note?");
  }

  @OnTerraforms
  void aReadThatFindsADeletedObjectFails(TestHost host) {
    fails(
        host,
        new Notes() {
          @Override
          public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
            return Optional.of(last);
          }
        },
        "read still finds the fake_note that delete removed",
        "return Optional.empty() when it is gone");
  }

  @Test
  void aReadThatThrowsForADeletedObjectFails() {
    fails(
        TestHost.IN_PROCESS,
        new Notes() {
          @Override
          public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
            return Optional.of(
                super.read(last, context).orElseThrow(() -> new ProviderException("404")));
          }
        },
        "404",
        "Catch the API's \"not found\" in read");
  }

  @OnTerraforms
  void aDeleteThatThrowsTheSecondTimeFails(TestHost host) {
    fails(
        host,
        new Notes() {
          @Override
          public void delete(State<Spec, None> last, Context context) {
            if (stored == null) {
              throw new ProviderException("404");
            }
            super.delete(last, context);
          }
        },
        "404",
        "Catch the API's \"not found\" in delete");
  }

  /** Reads show what was there before each write, for a number of times. */
  static final class Lagging extends Notes {
    private final int reads;
    private Spec before;
    private int stale;

    Lagging(int reads) {
      this.reads = reads;
    }

    @Override
    synchronized void store(Spec spec) {
      before = stored;
      stale = reads;
      super.store(spec);
    }

    @Override
    public synchronized Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return Optional.ofNullable(stale-- > 0 ? before : stored).map(last::withSpec);
    }
  }

  @Test
  void readsMayLagForTheGracePeriodOnly() {
    check(TestHost.IN_PROCESS, new Lagging(3), Duration.ofMinutes(1));
    fails(TestHost.IN_PROCESS, new Lagging(4), "visibleWithin");
  }
}
