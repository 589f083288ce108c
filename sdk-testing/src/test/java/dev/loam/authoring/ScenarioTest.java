package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.ResourceOptions;
import dev.loam.api.State;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One scenario on every host, and the kit's checks shown to fail when they should. */
class ScenarioTest {
  @TempDir Path directory;

  @Test
  void anObjectThatWillNotGoDoesNotStrandTheOthers() {
    Lab lab = new Lab(directory);
    Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new LabProvider(), Map.of("directory", directory));
    Stream.of("a", "b", "c")
        .forEach(name -> scenario.resource("lab_thing").apply(Map.of("name", name)));
    lab.set("delete.b", Lab.Hook.REJECT);
    assertThatThrownBy(scenario::close)
        .hasMessageContaining("refused at delete")
        .satisfies(all -> assertThat(all.getSuppressed()).hasSize(1));
    assertThat(lab.names()).containsExactly("b");
  }

  record Spec(String name) {}

  record Status(String stamp) {}

  @Test
  void aPlanThatDependsOnWhatIsKnownIsCaughtInProcess() {
    var fake =
        new Fake<Spec, Status>() {
          @Override
          Status results(Spec spec, Context context) {
            return new Status("known");
          }
        };
    try (Scenario scenario =
        Scenario.on(
            TestHost.IN_PROCESS,
            fake.provider(
                options ->
                    options.plan(
                        plan ->
                            plan.set(
                                "stamp",
                                Value.of(plan.spec().isPresent() ? "known" : "guess")))))) {
      assertThatThrownBy(() -> scenario.resource("fake_it").apply(Map.of("name", "a")))
          .hasMessage(
              "Provider produced an inconsistent final plan: stamp was known in the first plan, and"
                  + " has changed. This is a bug in the provider: report it to its authors.");
    }
  }

  @Test
  void aPerpetualDiffAndAnErrorThatDoesNotComeAreCaught() {
    var fake =
        new Fake.Plain<Spec>() {
          @Override
          Spec keep(Spec spec) {
            return new Spec("other");
          }
        };
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, fake.provider(ResourceOptions::skipReadAfterWrite))) {
      TestResource it = scenario.resource("fake_it");
      assertThatThrownBy(() -> it.apply(Map.of("name", "a")))
          .hasMessageContaining("should do NOTHING, but would do UPDATE")
          .hasMessageContaining("\"other\" -> \"a\"");
      assertThatThrownBy(() -> it.expectError(Map.of("name", "a"), "boom"))
          .hasMessageContaining("but worked");
    }
  }

  @Test
  void driftThatASecondReadLosesIsCaught() {
    AtomicReference<String> stamp = new AtomicReference<>("first");
    var fake =
        new Fake<Spec, Status>() {
          @Override
          Status results(Spec spec, Context context) {
            return new Status(stamp.get());
          }

          @Override
          public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
              throws Exception {
            Status now = new Status(stamp.get());
            return super.read(last, context)
                .map(
                    found ->
                        now.equals(last.status())
                            ? last
                            : last.withStatus(now).drifted("it moved"));
          }
        };
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, fake.provider(options -> {}))) {
      TestResource it = scenario.resource("fake_it");
      it.apply(Map.of("name", "a"));
      stamp.set("second");
      assertThatThrownBy(() -> it.expectPlan(Planned.UPDATE))
          .hasMessageContaining("Report it until it is repaired");
    }
  }

  @Test
  void oldStateCanBeGivenAsJson() {
    try (Scenario scenario =
        Scenario.on(
            TestHost.IN_PROCESS,
            new Fake.Plain<Spec>() {}.provider(
                options -> options.upgrade(0, state -> state.with("name", state.get("title")))))) {
      assertThat(scenario.resource("fake_it").upgrade(0, "{\"title\": \"a\"}").entries())
          .isEqualTo(Map.of("name", Value.of("a")));
    }
  }

  @Test
  void aTestContextRecordsCheckpointsAndPassesOnCancellation() throws Exception {
    TestContext context = new TestContext();
    List<String> aborted = new ArrayList<>();
    context.checkpoint("made");
    context.onCancel(() -> aborted.add("socket"));
    context.cancel();
    assertThat(context.checkpoints()).containsExactly("made");
    assertThat(aborted).containsExactly("socket");
    assertThatThrownBy(() -> context.await("ever", Optional::empty))
        .isInstanceOf(InterruptedException.class);
  }
}
