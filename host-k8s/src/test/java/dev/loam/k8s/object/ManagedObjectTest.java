package dev.loam.k8s.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.atMostOnce;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Kind;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;

class ManagedObjectTest {
  private final Kind kind =
      new Kind("lab.loam.dev", "Thing", InJvm.of(new LabProvider()).get(0), "lab_thing");
  private final GenericKubernetesResource object = new GenericKubernetesResource();
  private Instant now = Instant.EPOCH;

  private ManagedObject annotated(Map<String, String> annotations) {
    object.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace("team")
            .withName("a")
            .withGeneration(1L)
            .withAnnotations(annotations)
            .build());
    return new ManagedObject(kind, object);
  }

  /** Has a pass report on the object, and returns the status that it wrote, if any. */
  private Optional<Value> report(ManagedObject managed, boolean synced) {
    Cluster cluster = mock();
    ArgumentCaptor<Value> status = ArgumentCaptor.captor();
    StatusDraft draft = new StatusDraft(object, () -> now);
    draft.ended(synced ? Phase.OK : Phase.FAILED, false, Reason.AVAILABLE, "");
    draft.write(cluster, managed);
    verify(cluster, atMostOnce()).setStatus(any(), any(), status.capture());
    Optional<Value> written = status.getAllValues().stream().findFirst();
    written.ifPresent(value -> object.setAdditionalProperty("status", value.toJava()));
    return written;
  }

  @Test
  void aMisspeltAnnotationIsRefusedWithTheNearestName() {
    assertThatThrownBy(annotated(Map.of("loam.dev/pased", "true"))::checkAnnotations)
        .hasMessageContaining("Did you mean loam.dev/paused?");
  }

  @Test
  void aPollIntervalIsAtLeastASecond() {
    assertThat(annotated(Map.of("loam.dev/poll-interval", "1ms")).pollInterval())
        .contains(Duration.ofSeconds(1));
  }

  @Test
  void aStatusIsWrittenOnlyWhenItChangesAndThenHasTheTimeOfThat() {
    ManagedObject managed = annotated(Map.of());
    assertThat(report(managed, true)).isPresent();
    now = now.plusSeconds(60);
    assertThat(report(managed, true)).isEmpty();
    assertThat(report(managed, false).orElseThrow().toString()).contains("1970-01-01T00:01:00Z");
  }

  @Test
  void anObjectWithAnExternalNameMayYetAdoptUntilItIsSynced() {
    ManagedObject managed =
        annotated(Map.of(Annotations.EXTERNAL_NAME, "id", Annotations.HAS_STATE, "team/a"));
    assertThat(managed.uses()).contains(ManagedObject.adopters(managed.key));
    assertThat(report(managed, true)).isPresent();
    assertThat(managed.uses()).doesNotContain(ManagedObject.adopters(managed.key));
  }
}
