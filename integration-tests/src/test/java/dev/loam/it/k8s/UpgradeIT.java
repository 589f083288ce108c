package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Kubernetes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A provider's next version, with objects that were written for the last. */
class UpgradeIT {
  record Before(@Default("30") int seconds, Optional<String> note) {}

  record After(@Default("30") int timeout, Optional<String> note) {}

  @TempDir Path directory;
  private final List<Object> written = new CopyOnWriteArrayList<>();

  abstract class Timers<S> implements Updatable<S, None> {
    @Override
    public None create(S spec, Context context) {
      written.add(spec);
      return None.NONE;
    }

    @Override
    public None update(S spec, State<S, None> prior, Context context) {
      return create(spec, context);
    }

    @Override
    public Optional<State<S, None>> read(State<S, None> last, Context context) {
      return Optional.of(last);
    }

    @Override
    public void delete(State<S, None> last, Context context) {}
  }

  @Test
  void aRenamedArgumentDoesNotFallBackToItsDefaultAndTheCrdsCanBeAppliedAgain() {
    class Old extends Timers<Before> {}
    class New extends Timers<After> {}
    List<ProviderSource> first =
        List.of(
            new ProviderDefinition(
                new AdHoc("clock", registry -> registry.resource("timer", Old.class, Old::new)),
                "1.0.0"));
    List<ProviderSource> second =
        List.of(
            new ProviderDefinition(
                new AdHoc(
                    "clock",
                    registry ->
                        registry
                            .resource("timer", New.class, New::new)
                            .upgrade(0, state -> state.with("timeout", state.get("seconds")))),
                "2.0.0"));
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    String timer =
        "{apiVersion: clock.loam.dev/v1alpha1, kind: Timer, metadata: {name: a, namespace: "
            + namespace
            + "}, spec: {forProvider: {%s}}}";
    Consumer<String> await =
        reason ->
            Waits.until(
                () ->
                    assertThat(
                            cluster
                                .kubectl(
                                    "get",
                                    "timers.clock.loam.dev/a",
                                    "-n",
                                    namespace,
                                    "-o=jsonpath={.status}")
                                .expect(0)
                                .out())
                        .contains(reason));
    try (InJvm unused =
        new InJvm(first, Map.of(), cluster.controllerFor(namespace), "--poll=200ms")) {
      Waits.until(() -> cluster.apply(timer.formatted("seconds: 900")).expect(0));
      await.accept("ReconcileSuccess");
      Path crds =
          Io.write(
              directory.resolve("crds.yaml"), new InJvm(first, Map.of(), "k8s", "crds").expect(0));
      cluster.kubectl("apply", "--server-side", "-f", crds).expect(0);
    }
    try (InJvm unused =
        new InJvm(second, Map.of(), cluster.controllerFor(namespace), "--poll=200ms")) {
      await.accept("ChangedByUpgrade");
      cluster.apply(timer.formatted("note: edited")).expect(0);
      await.accept("\"observedGeneration\":2");
      await.accept("has renamed spec.forProvider.seconds to spec.forProvider.timeout");
      assertThat(written).hasSize(1);
      cluster.apply(timer.formatted("note: edited, timeout: 900")).expect(0);
      await.accept("ReconcileSuccess");
    }
    assertThat(written)
        .containsExactly(new Before(900, Optional.empty()), new After(900, Optional.of("edited")));
  }
}
