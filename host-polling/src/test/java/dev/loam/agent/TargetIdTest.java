package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
import dev.loam.api.State;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Replaces;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TargetIdTest extends AgentFixture {
  record Settings(@IdentifiesTarget List<String> servers) {}

  record Spec(@Replaces String name, @PartlyManaged Map<String, String> config) {}

  record Id(String name) {}

  private final Map<String, Map<String, String>> topics = new ConcurrentHashMap<>();
  private volatile String cluster = "first";

  final class Topics implements Importable<Id, Spec, None> {
    @Override
    public None create(Spec spec, Context context) {
      topics.put(spec.name(), spec.config());
      return None.NONE;
    }

    @Override
    public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return load(new Id(last.spec().name()), context);
    }

    @Override
    public Optional<State<Spec, None>> load(Id id, Context context) {
      return Optional.ofNullable(topics.get(id.name()))
          .map(config -> State.of(new Spec(id.name(), config), None.NONE));
    }

    @Override
    public void delete(State<Spec, None> last, Context context) {
      topics.remove(last.spec().name());
    }
  }

  private void release(boolean namesItsTarget) {
    providers =
        InJvm.of(
            new AdHoc(
                "fake",
                registry -> {
                  Connected<Settings> client =
                      registry.connect(Settings.class, settings -> settings);
                  if (namesItsTarget) {
                    client.targetId(
                        settings ->
                            Optional.of(cluster)
                                .filter(id -> !id.isEmpty())
                                .orElseThrow(() -> new ProviderException("no answer")));
                  }
                  client
                      .resource("topic", Topics.class, settings -> new Topics())
                      .visibleWithin(Duration.ZERO);
                }));
  }

  private void configure(String servers, String name) {
    write(
        "provider: {fake: {servers: [%s]}}\nresource: {fake_topic: {t: {name: %s}}}"
            .formatted(servers, name));
  }

  @BeforeEach
  void createATopic() {
    release(true);
    configure("a", "orders");
    apply();
  }

  @Test
  void anotherAddressOfTheSameSystemHoldsNothing() {
    configure("a, b", "renamed");
    apply();
    assertThat(topics).containsOnlyKeys("renamed");
  }

  @Test
  void anotherSystemAtTheSameAddressIsLeftAlone() {
    cluster = "second";
    configure("a", "renamed");
    assertThat(agent("apply").awaitEnd()).contains("the system's id was first and is now second");
    assertThat(topics).containsOnlyKeys("orders");
  }

  @Test
  void aSystemThatCannotSayWhoItIsIsLeftAlone() {
    cluster = "";
    configure("a", "renamed");
    assertThat(agent("apply").expect(1)).contains("Cannot reach the target", "no answer");
    assertThat(topics).containsOnlyKeys("orders");
  }

  @Test
  void aRecordWithNoIdGoesByTheSettingsUntilItGainsOne() {
    release(false);
    apply();
    release(true);
    configure("a, b", "orders");
    assertThat(agent("apply").awaitEnd()).contains("points at another system");
    configure("a", "orders");
    apply();
    configure("a, b", "orders");
    apply();
  }

  @Test
  void anImportWhoseManagedKeysMatchChangesNothing() {
    Map<String, String> config = Map.of("mine", "1", "theirs", "x");
    topics.put("old", config);
    write(
        """
        provider: {fake: {servers: [a]}}
        resource: {fake_topic: {t: {name: orders}, old: {name: old, config: {mine: "1"}}}}
        import: [{to: fake_topic.old, id: old}]
        """);
    apply();
    agent("plan").expect(0);
    assertThat(topics.get("old")).isEqualTo(config);
  }
}
