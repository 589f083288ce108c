package dev.loam.authoring;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.State;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** A healthy object is neither tainted nor replaced for the way in which its API reports it. */
class ReadBackTest {
  static void settles(TestHost host, Provider provider, Map<String, ?> arguments) {
    try (Scenario scenario = Scenario.on(host, provider)) {
      TestResource it = scenario.resource("fake_it");
      it.apply(arguments);
      it.expectPlan(Planned.NOTHING);
    }
  }

  record Tagged(@Replaces Map<String, String> tags) {}

  record Hook(@Replaces URI url) {}

  @OnTerraforms
  void aUriThatTheApiNormalisesIsTheSame(TestHost host) {
    class Normalising extends Fake.Plain<Hook> {
      @Override
      Hook keep(Hook spec) {
        return new Hook(URI.create("https://a.example/"));
      }
    }
    settles(host, new Normalising().provider(), Map.of("url", "HTTPS://a.example:443"));
  }

  record Free(@Replaces Value body) {}

  record Token(
      @Replaces String name,
      @Replaces @Default("letters") String alphabet,
      @Replaces Optional<String> seed,
      @Replaces Optional<String> zone) {}

  record Name(String name) {}

  /** The API reports the name and the zone, and never the alphabet or the seed. */
  static final class Tokens extends Fake.Plain<Token> implements Importable<Name, Token, None> {
    @Override
    public Optional<State<Token, None>> load(Name id, Context context) {
      return Optional.of(
          State.of(new Token(id.name(), null, Optional.empty(), Optional.empty()), None.NONE));
    }

    @Override
    public Optional<State<Token, None>> read(State<Token, None> last, Context context) {
      Token spec = last.spec();
      return Optional.of(
          last.withSpec(new Token(spec.name(), spec.alphabet(), spec.seed(), Optional.empty())));
    }
  }

  static String token(String arguments) {
    return "resource \"fake_it\" \"a\" {\n name = \"a\"\n" + arguments + "\n}\n";
  }
}
