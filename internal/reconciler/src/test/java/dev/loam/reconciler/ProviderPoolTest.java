package dev.loam.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProviderPoolTest {
  private final Cloud cloud = new Cloud(new Faults(0));
  private final ProviderPool pool = new ProviderPool();

  private Lifecycle lifecycle() {
    Lifecycle lifecycle = mock();
    when(lifecycle.schema()).thenReturn(cloud.schema());
    return lifecycle;
  }

  private ProviderSource source() {
    ProviderSource source = mock();
    when(source.name()).thenReturn("sim");
    when(source.schema()).thenReturn(cloud.schema());
    return source;
  }

  private ConfiguredProvider acquire(String name, ProviderSource source, String endpoint) {
    return pool.acquire(
        name, source, Value.object(Map.of("endpoint", Value.of(endpoint))), Map.of(), new Call());
  }

  @Test
  void aProviderWhoseSettingsHaveChangedIsClosedWhenItsLastUserIsDone() {
    Lifecycle first = lifecycle();
    Lifecycle second = lifecycle();
    ProviderSource source = source();
    when(source.start(any())).thenReturn(first).thenReturn(second);
    ConfiguredProvider inUse = acquire("sim", source, "a");
    acquire("sim", source, "b").close();
    verify(first, never()).close();
    inUse.close();
    verify(first).close();
    verify(second, never()).close();
  }

  @Test
  void aProviderThatIsSlowToStartKeepsNoOtherWaiting() {
    CompletableFuture<Boolean> starting = new CompletableFuture<>();
    CompletableFuture<Lifecycle> started = new CompletableFuture<>();
    ProviderSource slow = source();
    when(slow.start(any()))
        .thenAnswer(
            call -> {
              starting.complete(true);
              return started.join();
            });
    CompletableFuture<?> waiting =
        CompletableFuture.runAsync(
            () -> acquire("slow", slow, "a"), task -> new Thread(task).start());
    starting.join();
    assertThat(CompletableFuture.supplyAsync(() -> acquire("quick", cloud, "a").name()))
        .succeedsWithin(Duration.ofMinutes(1))
        .isEqualTo("quick");
    started.complete(lifecycle());
    assertThat(waiting).succeedsWithin(Duration.ofMinutes(1));
  }
}
