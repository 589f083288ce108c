package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.agent.store.Store;
import dev.loam.api.Batchable;
import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.Resource;
import dev.loam.api.ResourceOptions;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.model.Stable;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Value;
import java.io.IOException;
import java.lang.invoke.MethodHandles.Lookup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that was cut short, and what a person does next. */
class InterruptionTest extends AgentFixture {
  record Disk(String name, Optional<Secret<String>> key) {}

  record Made(@Stable String id) {}

  static class Disks implements Resource<Disk, Made> {
    final AtomicInteger creates = new AtomicInteger();

    @Override
    public Made create(Disk spec, Context context) throws Exception {
      return new Made("disk-" + creates.incrementAndGet());
    }

    @Override
    public Optional<State<Disk, Made>> read(State<Disk, Made> last, Context context) {
      return Optional.of(last);
    }

    @Override
    public void delete(State<Disk, Made> last, Context context) {}
  }

  private <T extends Disks> void provide(
      Class<T> type, T disks, Consumer<ResourceOptions<Disk, Made, None>> options) {
    providers =
        InJvm.of(
            new LabProvider(),
            new AdHoc(
                "cloud", registry -> options.accept(registry.resource("disk", type, () -> disks))));
  }

  private void createFirst(String name, String more) {
    things("a: {name: " + name + ", lifecycle: {create_before_destroy: true" + more + "}}");
  }

  @Test
  void aCreateThatOutlastsTheGracePeriodStillGetsOne() {
    class Slow extends Disks implements Findable<Disk, Made> {
      final AtomicInteger finds = new AtomicInteger();

      @Override
      public Made create(Disk spec, Context context) throws Exception {
        super.create(spec, context);
        Thread.sleep(2100);
        throw new IOException("no answer");
      }

      @Override
      public Optional<Made> find(Disk spec, Context context) {
        // Once before the create, and once in vain after it.
        return finds.incrementAndGet() > 2 ? Optional.of(new Made("disk-1")) : Optional.empty();
      }
    }
    Slow disks = new Slow();
    provide(Slow.class, disks, options -> options.visibleWithin(Duration.ofSeconds(2)));
    write("resource: {cloud_disk: {a: {name: a}}}");
    agent("apply").expect(1);
    apply();
    assertThat(disks.creates).hasValue(1);
  }

  @Test
  void anErrorFromALibraryKeepsTheCheckpoint() {
    class Broken extends Disks {
      @Override
      public Made create(Disk spec, Context context) throws Exception {
        context.checkpoint(super.create(spec, context));
        throw new ServiceConfigurationError("no driver");
      }
    }
    provide(Broken.class, new Broken(), options -> {});
    write("resource: {cloud_disk: {a: {name: a}}}");
    assertThat(agent("apply").expect(1)).contains("Cannot create cloud_disk", "no driver");
    assertThat(onState("status").expect(0)).contains("(tainted)");
  }

  @Test
  void aStoreThatFailsAfterACreateDoesNotMakeItHalfMade() {
    provide(Disks.class, new Disks(), options -> {});
    try (Lifecycle cloud = providers.get(1).start(Map.of())) {
      cloud.configure(Value.object(Map.of()), new Call());
      ResourceType type = cloud.schema().resource("cloud_disk");
      Value config = Configs.conform(type.schema(), Value.fromJava(Map.of("name", "a")));
      Instance planned = cloud.plan(type.absent(), config, new Call()).planned();
      Applied applied =
          cloud.apply(
              new ApplyRequest(
                  type.absent(),
                  planned,
                  config,
                  "key",
                  (made, complete) -> {
                    throw Failure.of("Cannot write the state", "The disk is full.");
                  }),
              new Call());
      assertThat(applied.failure()).isEmpty();
      assertThat(applied.instance().state().get("id")).isEqualTo(Value.of("disk-1"));
    }
  }

  @Test
  void aBatchThatFailsShowsNoObjectAnothersSecret() {
    class Bulk extends Disks implements Batchable<Disk, Made> {
      @Override
      public void readAll(List<Lookup<Disk, Made>> lookups) {}

      @Override
      public void applyAll(List<Batchable.Change<Disk, Made>> changes) {
        throw new RejectedException(
            "refused "
                + changes.stream()
                    .map(change -> change.spec().orElseThrow().key().orElseThrow().reveal())
                    .toList());
      }
    }
    provide(Bulk.class, new Bulk(), options -> {});
    write(
        "resource: {cloud_disk: {a: {name: a, key: hush-first}, b: {name: b, key: hush-second}}}");
    assertThat(agent("apply").expect(1))
        .contains("refused [(sensitive), (sensitive)]")
        .doesNotContain("hush");
  }

  @Test
  void stateOfAnotherVersionIsNotReadAsIfItWereThisOnes() {
    provide(Disks.class, new Disks(), options -> {});
    write(
        "provider: {lab: {api_key: '${{ cloud_disk.a.id }}'}}\n"
            + "resource: {cloud_disk: {a: {name: a}}, lab_thing: {b: {name: b}}}");
    apply();
    provide(Disks.class, new Disks(), options -> options.upgrade(0, old -> old));
    assertThat(agent("destroy").expect(1)).contains("Apply what they depend on first");
    assertThat(lab.names()).containsExactly("b");
    apply();
    agent("destroy").expect(0);
  }

  @Test
  void whatAReplacementThatMadeNothingWasToReplaceIsCurrentAgain() {
    createFirst("a", "");
    apply();
    lab.set("before-create", Lab.Hook.FAIL);
    createFirst("b", "");
    agent("apply").expect(1);
    lab.clear("before-create");
    onState("resolve", "lab_thing.a", "--not-created").expect(0);
    createFirst("a", "");
    apply();
    assertThat(changes()).containsExactly("create a", "create b");
    assertThat(lab.names()).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"name,old,0,true", "id,another,1,true", "name,new,1,false"})
  void aDeposedObjectWithNoIdentityIsNeitherDroppedNorDeletedOnAGuess(
      String attribute, String value, int oldHalves, boolean adopts) {
    class Regional extends Disks {
      @Override
      public Made create(Disk spec, Context context) throws IOException {
        if (spec.name().equals("new")) {
          throw new IOException("no answer");
        }
        return new Made("the same in each region");
      }
    }
    provide(Regional.class, new Regional(), options -> {});
    RecordStore slot = dev.loam.agent.state.State.forPlanning(Store.of(state, Map.of())).store("a");
    try (ProviderPool pool = new ProviderPool();
        ConfiguredProvider cloud =
            pool.acquire("cloud", providers.get(1), Value.object(Map.of()), Map.of(), new Call())) {
      Supplier<Reconciler> pass =
          () ->
              new Reconciler(
                  cloud,
                  "cloud_disk",
                  slot,
                  new ReconcileHost() {
                    @Override
                    public boolean isApproved(String token) {
                      return false;
                    }

                    @Override
                    public List<ResourceRecord> records(String provider) {
                      return List.of();
                    }

                    @Override
                    public List<Owner> owners(ConfiguredProvider provider, String key) {
                      return List.of();
                    }

                    @Override
                    public List<PendingImport> pendingImports(ConfiguredProvider provider) {
                      return List.of();
                    }

                    @Override
                    public String howToRelease() {
                      return "";
                    }

                    @Override
                    public Decision decide(ResourcePlan plan, Supplier<String> token) {
                      return Decision.GO_AHEAD;
                    }
                  },
                  new Call());
      Function<String, DesiredState> named =
          name ->
              new DesiredState(
                  Configs.conform(
                      cloud.lifecycle().schema().resource("cloud_disk").schema(),
                      Value.fromJava(Map.of("name", name))),
                  new Policy(Set.of(), false, false, true, Policy.OnRemove.DESTROY, Set.of(), ""),
                  List.of());
      Instance old = pass.get().converge(named.apply("old")).result().orElseThrow();
      assertThatThrownBy(() -> pass.get().converge(named.apply("new")))
          .hasMessageContaining("no answer");
      Runnable adopt =
          () ->
              pass.get()
                  .adoption()
                  .adopt(
                      old.withState(old.state().with(attribute, Value.of(value))),
                      Policy.DEFAULT,
                      Optional.of(named.apply("old")));
      if (adopts) {
        adopt.run();
      } else {
        assertThatThrownBy(adopt::run)
            .hasMessageContaining("no id tells them apart, though they differ in name");
      }
      assertThat(slot.load().orElseThrow().current().isPresent()).isEqualTo(adopts);
      assertThat(slot.load().orElseThrow().deposed()).hasSize(oldHalves);
    }
  }

  @Test
  void protectionCoversTheDeposedObject() {
    createFirst("a", "");
    apply();
    lab.set("delete", Lab.Hook.REJECT);
    createFirst("b", "");
    agent("apply").expect(1);
    lab.clear("delete");
    createFirst("b", ", prevent_destroy: true");
    assertThat(agent("apply").expect(1)).contains("it is protected", "1 held");
    assertThat(lab.names()).containsExactly("a", "b");
    createFirst("b", "");
    apply();
    assertThat(lab.names()).containsExactly("b");
  }

  @Test
  void aTerraformStateIsTakenOverOnceACreateIsKnownToHaveMadeNothing() {
    lab.put(Map.of("id", "theirs", "name", "a", "size", "1"));
    lab.set("before-create", Lab.Hook.FAIL);
    things("a: {name: a}");
    agent("apply").expect(1);
    Path tfstate =
        Io.write(
            directory.resolve("old.tfstate"),
            """
            {"version": 4, "resources": [{"mode": "managed", "type": "lab_thing", "name": "a",
              "instances": [{"attributes": {"id": "theirs", "name": "a", "size": 1}}]}]}
            """);
    assertThat(agent("import", "--tfstate", tfstate).expect(0)).contains("took over 0 of 1");
    onState("resolve", "lab_thing.a", "--not-created").expect(0);
    lab.set("before-create", Lab.Hook.REJECT);
    agent("apply").expect(1);
    assertThat(agent("import", "--tfstate", tfstate).expect(0)).contains("took over 1 of 1");
    assertThat(agent("import", "--tfstate", tfstate).expect(0))
        .contains("took over 0 of 1", "to resolve: lab_thing.a");
    apply();
    assertThat(lab.ids()).containsExactly("theirs");
  }

  @Test
  void aCommandThatIsPrintedForAKeyWithAnUnprintableCharacterRuns() {
    things("a: {name: a, for_each: [\"x\\x7f\\x85\\x01\"]}");
    lab.set("before-create", Lab.Hook.FAIL);
    agent("apply").expect(1);

    String address =
        agent("apply").expect(1).replaceAll("(?s).*agent resolve '(.*?)' --state.*", "$1");

    onState("resolve", address, "--not-created").expect(0);
  }
}
