package dev.loam.agent.converge;

import dev.loam.agent.config.ProviderBlock;
import dev.loam.agent.config.Scope;
import dev.loam.engine.concurrent.Throttle;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ProviderPool;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Starts provider configurations with their references evaluated, and keeps each one's rate limit.
 */
final class Providers implements AutoCloseable {
  private final ProviderPool pool = new ProviderPool();
  private final Map<List<Object>, Throttle> throttles = new ConcurrentHashMap<>();
  private final Map<String, String> environment;

  Providers(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Returns a running provider, which the caller must close, and puts {@code call} under its rate
   * limit.
   */
  ConfiguredProvider acquire(ProviderBlock block, Scope scope, Call call) {
    call.throttledBy(
        throttles.computeIfAbsent(
            List.of(block.name(), block.rate()), any -> new Throttle(block.rate())));
    try {
      return pool.acquire(
          block.name(), block.source(), block.body().evaluate(scope), environment, call);
    } catch (Failure e) {
      throw e.map(block.body()::locate);
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
