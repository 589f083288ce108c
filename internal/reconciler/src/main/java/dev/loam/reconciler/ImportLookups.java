package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.record.ObjectIds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers for a short time what import ids name, so that each of many deletes need not ask again.
 */
final class ImportLookups {
  private static final Duration FRESH = Duration.ofSeconds(30);

  private final ConfiguredProvider provider;
  private final Map<List<String>, Instance> found = new ConcurrentHashMap<>();
  private volatile Instant freshUntil = Instant.MIN;

  ImportLookups(ConfiguredProvider provider) {
    this.provider = provider;
  }

  /**
   * Returns the object that an id names. An absence is not remembered, since a create can end it.
   */
  Optional<Instance> find(ResourceType type, String id, Call call) {
    if (provider.clock.instant().isAfter(freshUntil)) {
      found.clear();
      freshUntil = provider.clock.instant().plus(FRESH);
    }
    List<String> key = List.of(type.name(), id);
    Lifecycle lifecycle = provider.lifecycle();
    Optional<Instance> object =
        Optional.ofNullable(found.get(key))
            .or(
                () ->
                    lifecycle.read(lifecycle.load(ObjectIds.importRequest(type, id), call), call));
    object.ifPresent(named -> found.put(key, named));
    return object;
  }
}
