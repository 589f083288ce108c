package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Block;
import dev.loam.schema.Value;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The kit carries whatever a model can hold to a host and back. */
class TypedModelsTest {
  enum Tier {
    COLD_STORAGE
  }

  sealed interface Source permits Git, Upload {}

  record Git(String url, Optional<String> branch) implements Source {}

  record Upload(long bytes) implements Source {}

  record Login(String user, WriteOnly<String> password) {}

  record Rule(int port, Set<String> ranges) {}

  record Spec(
      String name,
      Tier tier,
      Duration keep,
      Source source,
      Login login,
      Secret<String> token,
      Optional<List<String>> zones,
      @Block List<Rule> rule,
      @Block Map<String, Rule> named,
      Document body) {}

  record Status(Value facts) {}

  record Id(String name) {}

  static final class Site extends Fake<Spec, Status>
      implements Importable<Id, Spec, Status>, Listable<None, Spec, Status> {
    @Override
    Status results(Spec spec, Context context) {
      return new Status(Value.fromJava(Map.of("up", true)));
    }

    @Override
    public Optional<State<Spec, Status>> load(Id id, Context context) {
      return Optional.ofNullable(stored);
    }

    @Override
    public Stream<State<Spec, Status>> list(None query, Context context) {
      return Stream.ofNullable(stored);
    }
  }

  @OnTerraforms
  void everyKindOfMemberGoesInAndComesBack(TestHost host) {
    Spec spec =
        new Spec(
            "a",
            Tier.COLD_STORAGE,
            Duration.ofMinutes(90),
            new Git("u", Optional.empty()),
            new Login("ann", WriteOnly.of("quiet").withVersion(1)),
            Secret.of("hush"),
            Optional.of(List.of()),
            List.of(new Rule(80, Set.of())),
            Map.of(),
            Document.of(Map.of("size", 1)).withSecrets(Map.of("key", "private")));
    Site site = new Site();
    try (Scenario scenario = Scenario.on(host, site.provider())) {
      State<Spec, Status> state = scenario.resource(Site.class).apply(spec);
      assertThat(site.stored.spec().login().password().reveal()).contains("quiet");
      assertThat(state.spec().login().password().reveal()).isEmpty();
      assertThat(state.spec()).isEqualTo(spec);
      assertThat(scenario.list(Site.class, None.NONE))
          .singleElement()
          .satisfies(
              found -> {
                assertThat(found.status()).isEqualTo(state.status());
                assertThat(found.spec().token()).isEqualTo(spec.token());
              });
    }
  }
}
