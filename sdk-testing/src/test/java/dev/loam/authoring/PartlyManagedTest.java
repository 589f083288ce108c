package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Key;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Replaces;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Request;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PartlyManagedTest {
  record Spec(@Replaces String name, @PartlyManaged Map<String, String> config) {}

  record Id(String name) {}

  static final class Topic implements Updatable<Spec, None>, Importable<Id, Spec, None> {
    final Map<String, String> server = new HashMap<>();
    boolean failsAfterWriting;
    boolean timesOut;

    @Override
    public None create(Spec spec, Context context) {
      server.putAll(spec.config());
      return None.NONE;
    }

    @Override
    public None update(Spec spec, State<Spec, None> prior, Context context) {
      server.keySet().removeAll(prior.spec().config().keySet());
      server.putAll(spec.config());
      if (timesOut) {
        throw new ProviderException("no answer");
      }
      if (failsAfterWriting) {
        context.checkpoint(load(new Id(spec.name()), context).orElseThrow());
        throw new ProviderException("the next step failed");
      }
      return None.NONE;
    }

    @Override
    public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return load(new Id(last.spec().name()), context);
    }

    @Override
    public Optional<State<Spec, None>> load(Id id, Context context) {
      return Optional.of(State.of(new Spec(id.name(), Map.copyOf(server)), None.NONE));
    }

    @Override
    public void delete(State<Spec, None> last, Context context) {
      server.clear();
    }
  }

  private static final String MINE = "{'name': 'a', 'config': {'mine': '1'}}";
  private static final String NONE = "{'name': 'a'}";

  private final Topic topic = new Topic();
  private final Engine engine =
      new Engine(Fake.defining(registry -> registry.resource("it", Topic.class, () -> topic)));

  @Test
  void keysThatTheUserNeverSetAreNeitherDriftNorRemoved() {
    topic.server.put("theirs", "x");
    assertThat(engine.apply(MINE).unsettled()).isEmpty();
    topic.server.put("later", "y");
    assertThat(engine.plansNothing(MINE)).isTrue();

    engine.apply(NONE);
    assertThat(topic.server).isEqualTo(Map.of("theirs", "x", "later", "y"));
    assertThat(engine.plansNothing(NONE)).isTrue();
  }

  @Test
  void aManagedKeyThatIsChangedOrDeletedByHandIsSetAgain() {
    engine.apply(MINE);
    topic.server.put("mine", "2");
    engine.apply(MINE);
    assertThat(topic.server).containsEntry("mine", "1");
    topic.server.clear();
    engine.apply(MINE);
    assertThat(topic.server).containsEntry("mine", "1");
  }

  @Test
  void anImportManagesNoKeyUntilTheUserSetsIt() {
    topic.server.putAll(Map.of("mine", "1", "theirs", "x"));
    engine.state = engine.lifecycle.load(new Request("fake_it", Value.of("a")), new Call());
    assertThat(engine.plansNothing(NONE)).isTrue();

    engine.apply(MINE);
    engine.apply(NONE);
    assertThat(topic.server).isEqualTo(Map.of("theirs", "x"));
  }

  @Test
  void aCheckpointKeepsTheNewKeysAndTakesNoOthers() {
    topic.server.put("theirs", "x");
    engine.apply(NONE);
    topic.failsAfterWriting = true;
    assertThat(engine.apply(MINE).failure()).isPresent();
    assertThat(engine.state.state().get("config").entries()).containsOnlyKeys("mine");
  }

  @Test
  void aKeyThatAnUnansweredUpdateHasSetIsResetWhenTheEditIsReverted() {
    engine.apply(NONE);
    topic.timesOut = true;
    assertThat(engine.apply(MINE).failure()).isPresent();
    topic.timesOut = false;
    engine.apply(NONE);
    assertThat(topic.server).isEmpty();
  }

  record Listener(@Key String name, @PartlyManaged Map<String, String> config) {}

  record Broker(List<Listener> listeners) {}

  @Test
  void eachElementOfAKeyedListHasItsOwnManagedKeys() {
    Map<String, String> all = Map.of("p", "1", "q", "1");
    Fake<Broker, None> fake =
        new Fake.Plain<Broker>() {
          @Override
          Broker keep(Broker spec) {
            return new Broker(
                spec.listeners().stream().map(each -> new Listener(each.name(), all)).toList());
          }
        };
    Engine brokers = new Engine(fake.provider());
    String config =
        "{'listeners': [{'name': 'a', 'config': {'p': '1'}}, {'name': 'b', 'config': {'q': '1'}}]}";
    assertThat(brokers.apply(config).unsettled()).isEmpty();
    assertThat(brokers.plansNothing(config)).isTrue();
  }

  record NotAMap(@PartlyManaged List<String> names) {}

  record Unkeyed(Set<Spec> topics) {}

  @Test
  void isRefusedWhereKeysCouldNotBeFollowed() {
    assertThatThrownBy(() -> new Engine(new Fake.Plain<NotAMap>() {}.provider()))
        .hasMessageContaining("cannot be partly managed");
    assertThatThrownBy(() -> new Engine(new Fake.Plain<Unkeyed>() {}.provider()))
        .hasMessageContaining("give its elements a key");
  }
}
