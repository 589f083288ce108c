package dev.loam.agent.converge.work;

import dev.loam.agent.state.State;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the records that hold an object. A type is indexed when it is first asked about. */
public final class ObjectIndex {
  private final State state;
  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final Map<String, ResourceType> types = new HashMap<>();
  private final Map<String, Set<String>> keysByAddress = new HashMap<>();
  private final Map<String, Set<String>> addressesByKey = new HashMap<>();

  ObjectIndex(State state) {
    this.state = state;
    state.onWrite(written::add);
  }

  /** Returns the addresses whose records hold the object with this {@link ObjectIds#key key}. */
  public synchronized List<String> holders(ResourceType type, String key) {
    if (!type.equals(types.put(type.name(), type))) {
      state
          .records()
          .forEach(
              (address, record) -> {
                if (record.type().equals(type.name())) {
                  written.add(address);
                }
              });
    }
    for (String address : List.copyOf(written)) {
      written.remove(address);
      index(address);
    }
    return List.copyOf(addressesByKey.getOrDefault(key, Set.of()));
  }

  private void index(String address) {
    for (String key : Objects.requireNonNullElse(keysByAddress.remove(address), Set.<String>of())) {
      addressesByKey.computeIfPresent(
          key, (same, holders) -> holders.remove(address) && holders.isEmpty() ? null : holders);
    }
    ResourceRecord record = state.records().get(address);
    ResourceType type = record == null ? null : types.get(record.type());
    if (record != null && type != null) {
      Set<String> keys = Set.copyOf(ObjectIds.keys(type, record));
      keysByAddress.put(address, keys);
      keys.forEach(key -> addressesByKey.computeIfAbsent(key, any -> new TreeSet<>()).add(address));
    }
  }
}
