package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.None;
import dev.loam.api.ProviderFunction;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.IgnoreCase;
import dev.loam.api.model.Replaces;
import dev.loam.engine.binding.Model;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Code that reads as if it were right, and must either be so or be refused. */
class PitfallsTest {
  record Source(String image) {}

  record Disk(@Replaces Source source, int size) {}

  record Machine(Set<Disk> disks) {}

  @Test
  void aReplacingModelCountsInsideAnUnkeyedSet() {
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new Fake.Plain<Machine>() {}.provider())) {
      TestResource it = scenario.resource("fake_it");
      it.apply(Fake.json("{'disks':[{'source':{'image':'a'},'size':1}]}"));
      it.expectPlan(Fake.json("{'disks':[{'source':{'image':'a'},'size':2}]}"), Planned.UPDATE);
      it.expectPlan(Fake.json("{'disks':[{'source':{'image':'b'},'size':1}]}"), Planned.REPLACE);
    }
  }

  record Share(@IdentifiesTarget @IgnoreCase Path root) {}

  @Test
  void aTargetsPathKeepsTheEquivalenceThatItDeclares() {
    Equivalence same = Model.ofArguments(Share.class).members().get(0).equivalence().orElseThrow();
    assertThat(same.normalize("Data/."))
        .isEqualTo(same.normalize(Path.of("data").toAbsolutePath().toString()))
        .isNotEqualTo(same.normalize("other"));
  }

  enum Mode {
    NO_TAGS
  }

  record Remote(
      Mode mode,
      Secret<String> token,
      List<String> allowedIPs,
      Optional<Boolean> enableIPv6,
      Optional<Limits> urlLimits) {}

  record Limits(Map<String, List<Integer>> perHost) {}

  @Test
  void aRejectionWhileWaitingDoesNotSayThatNothingWasMade() {
    var fake =
        new Fake<Source, None>() {
          @Override
          None results(Source spec, Context context) throws Exception {
            return context.await(
                "it to start",
                () -> {
                  throw new RejectedException("forbidden");
                });
          }
        };
    try (Lifecycle lifecycle = new ProviderDefinition(fake.provider(), "").start(Map.of())) {
      lifecycle.configure(Value.object(Map.of()), new Call());
      Instance absent = lifecycle.schema().resource("fake_it").absent();
      Value config = Value.fromJava(Map.of("image", "a"));
      Instance planned = lifecycle.plan(absent, config, new Call()).planned();
      Failure failure =
          lifecycle
              .apply(
                  new ApplyRequest(absent, planned, config, "key", (made, whole) -> {}), new Call())
              .failure()
              .orElseThrow();
      assertThat(failure).hasMessageContaining("forbidden");
      assertThat(failure.map(error -> error).effect()).isEqualTo(Failure.Effect.UNCERTAIN);
    }
  }

  @Test
  void whatWouldBeSentAsAMaskOrAnAddressIsRefused() {
    assertThatThrownBy(() -> Document.of(Map.of("key", Secret.of("hush"))))
        .hasMessageContaining("a Secret has no form in JSON");
    assertThatThrownBy(() -> Value.fromJava(new byte[1]))
        .hasMessageContaining("a byte[] has no form in JSON");
    assertThat(Value.fromJava(Optional.of("a"))).isEqualTo(Value.of("a"));
  }

  static final class Generate implements ProviderFunction<Source, Secret<String>> {
    @Override
    public Secret<String> call(Source arguments) {
      return Secret.of("hush");
    }
  }

  record Login(WriteOnly<String> password) {}

  @Test
  void secrecyThatNoHostCouldKeepIsAMistake() {
    assertThatThrownBy(
            () ->
                new ProviderDefinition(
                    Fake.defining(registry -> registry.function("generate", new Generate())), ""))
        .hasMessageContaining("cannot mark a function's result as secret");
    assertThatThrownBy(
            () ->
                new ProviderDefinition(
                    Fake.defining(registry -> registry.connect(Login.class, login -> login)), ""))
        .hasMessageContaining("only a resource's arguments can be write-only");
  }
}
