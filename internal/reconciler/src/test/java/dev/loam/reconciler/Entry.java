package dev.loam.reconciler;

import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One resource of a simulated configuration, with its stored record. */
final class Entry {
  final String address;
  final String type;
  final boolean createBeforeDestroy;
  final boolean replaceOnDrift;
  final Set<String> approvals = new HashSet<>();
  Arguments wanted;
  boolean removed;
  boolean protect;

  /** How its last pass was held, or null. */
  Held held;

  ResourceRecord record;
  long recordVersion;
  Object claimedBy;
  Instant claimedAt = Instant.MIN;

  Entry(String address, String type, boolean createBeforeDestroy, boolean replaceOnDrift) {
    this.address = address;
    this.type = type;
    this.createBeforeDestroy = createBeforeDestroy;
    this.replaceOnDrift = replaceOnDrift;
    wanted = new Arguments(address, 1, 2, 2, 2, Optional.empty());
  }

  DesiredState desired() {
    return new DesiredState(
        wanted.toValue(Value.nullOf(Type.STRING)),
        new Policy(
            Set.of(),
            protect,
            replaceOnDrift,
            createBeforeDestroy,
            Policy.OnRemove.DESTROY,
            Set.of(),
            ""),
        List.of());
  }

  Optional<ResourceRecord.Intent> intent() {
    return Optional.ofNullable(record).flatMap(ResourceRecord::intent);
  }

  /** Returns whether its record has an object, as the current one or as a deposed one. */
  boolean holds(Thing thing) {
    return record != null && record.objects().anyMatch(object -> isOf(object, thing));
  }

  boolean isCurrent(Thing thing) {
    return record != null && record.current().filter(object -> isOf(object, thing)).isPresent();
  }

  private static boolean isOf(StoredObject object, Thing thing) {
    return object.state().contains("\"id\":\"" + thing.id + "\"");
  }
}
