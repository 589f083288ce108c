package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.reconciler.schedule.SteadyClock;
import dev.loam.schema.Value;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The running configurations of providers. One whose settings change is closed when its last user
 * is done.
 */
public final class ProviderPool implements AutoCloseable {
  /** Each has a lock of its own, since a plugin may be slow to start. */
  private final Map<String, Slot> byName = new ConcurrentHashMap<>();

  private final InstantSource clock;
  private final Supplier<UUID> uuids;

  /** Makes a pool on the system's clock. */
  public ProviderPool() {
    this(SteadyClock.SYSTEM, UUID::randomUUID);
  }

  /** Makes a pool whose passes take the time and their random keys from the given sources. */
  public ProviderPool(InstantSource clock, Supplier<UUID> uuids) {
    this.clock = clock;
    this.uuids = uuids;
  }

  private static final class Slot {
    @Nullable ConfiguredProvider provider;
    boolean released;
  }

  /**
   * Returns the provider configuration called {@code name}, which the caller must close.
   *
   * @throws Failure if the settings are not valid
   */
  public ConfiguredProvider acquire(
      String name,
      ProviderSource source,
      Value settings,
      Map<String, String> environment,
      Call call) {
    while (true) {
      Slot slot = byName.computeIfAbsent(name, any -> new Slot());
      synchronized (slot) {
        if (!slot.released) {
          if (slot.provider == null || !slot.provider.has(source, settings, environment)) {
            ConfiguredProvider earlier = slot.provider;
            slot.provider =
                new ConfiguredProvider(name, source, settings, environment, clock, uuids, call);
            Optional.ofNullable(earlier).ifPresent(ConfiguredProvider::close);
          }
          return slot.provider.retain();
        }
      }
    }
  }

  /** Returns the names of the configurations that are open. */
  public Set<String> names() {
    return Set.copyOf(byName.keySet());
  }

  /** Lets go of a configuration that no longer exists. */
  public void release(String name) {
    Slot slot = byName.remove(name);
    if (slot != null) {
      synchronized (slot) {
        slot.released = true;
        Optional.ofNullable(slot.provider).ifPresent(ConfiguredProvider::close);
      }
    }
  }

  @Override
  public void close() {
    byName.keySet().forEach(this::release);
  }
}
