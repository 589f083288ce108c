package dev.loam.it.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.it.world.InJvm;
import dev.loam.reconciler.ProviderPool;
import dev.loam.samples.local.LocalProvider;
import dev.loam.schema.Value;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class ProviderPoolTest {
  @Test
  void aProviderThatIsSlowToStartKeepsNoOtherWaiting() throws InterruptedException {
    ProviderSource quick = InJvm.of(new LocalProvider()).get(0);
    CountDownLatch starting = new CountDownLatch(1);
    CompletableFuture<Boolean> go = new CompletableFuture<>();
    ProviderSource slow =
        (ProviderSource)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ProviderSource.class},
                (proxy, method, arguments) -> {
                  starting.countDown();
                  go.join();
                  return method.invoke(quick, arguments);
                });
    try (ProviderPool pool = new ProviderPool()) {
      BiFunction<String, ProviderSource, CompletableFuture<?>> acquire =
          (name, source) ->
              CompletableFuture.runAsync(
                  () ->
                      pool.acquire(name, source, Value.object(Map.of()), Map.of(), new Call())
                          .close(),
                  task -> new Thread(task).start());
      CompletableFuture<?> first = acquire.apply("slow", slow);
      starting.await();
      try {
        assertThat(acquire.apply("quick", quick)).succeedsWithin(Duration.ofMinutes(1));
      } finally {
        go.complete(true);
      }
      assertThat(first).succeedsWithin(Duration.ofMinutes(1));
    }
  }
}
