package dev.loam.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static final Schema EMPTY = Schema.builder().build();
  private static final ResourceType TYPE =
      new ResourceType(
          "x_it",
          EMPTY,
          0,
          EMPTY,
          0,
          Duration.ZERO,
          any -> Duration.ZERO,
          Set.of(ResourceType.Ability.WATCH),
          List.of(),
          List.of());

  private final Lifecycle lifecycle = mock();
  private final Watch watch = new Watch();
  private ConfiguredProvider provider;

  @BeforeEach
  void configure() {
    ProviderSchema schema =
        new ProviderSchema("x", "1.0.0", EMPTY, Map.of(TYPE.name(), TYPE), Map.of(), Map.of());
    ProviderSource source = mock();
    when(source.name()).thenReturn("x");
    when(source.schema()).thenReturn(schema);
    when(source.start(any())).thenReturn(lifecycle);
    when(lifecycle.schema()).thenReturn(schema);
    provider =
        new ProviderPool().acquire("x", source, Value.object(Map.of()), Map.of(), new Call());
  }

  private void watchesFail() {
    doThrow(Failure.of("Cannot watch", "It is gone.")).when(lifecycle).watch(any(), any(), any());
  }

  private boolean needsAnotherRead(boolean changed) {
    return watch.follow(provider, TYPE.absent(), changed, () -> {});
  }

  @Test
  void aWatchThatKeepsFailingCausesOneMoreReadAndOneAfterEachChange() {
    watchesFail();
    assertThat(needsAnotherRead(false)).isTrue();
    assertThat(needsAnotherRead(false)).isFalse();
    assertThat(needsAnotherRead(true)).isTrue();
    assertThat(needsAnotherRead(false)).isFalse();
    assertThat(watch.isActive()).isFalse();
  }

  @Test
  void aWatchThatBeginsAfterAFailureCausesOneMoreRead() {
    watchesFail();
    assertThat(needsAnotherRead(false)).isTrue();
    doReturn(mock(Cancellation.Subscription.class)).when(lifecycle).watch(any(), any(), any());
    assertThat(needsAnotherRead(false)).isTrue();
    assertThat(needsAnotherRead(false)).isFalse();
    assertThat(watch.isActive()).isTrue();
  }
}
