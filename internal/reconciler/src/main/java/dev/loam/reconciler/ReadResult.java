package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Planner;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One of a record's objects, before and after a read.
 *
 * @param stored how the record had it, if at all
 * @param last the same, opened; or absent
 * @param seen what the read found; absent if it is gone
 */
record ReadResult(Optional<StoredObject> stored, Instance last, Instance seen) {
  /** Returns the sighting of a resource that has no object. */
  static ReadResult none(ResourceType type) {
    return new ReadResult(Optional.empty(), type.absent(), type.absent());
  }

  boolean is(StoredObject.Mark mark) {
    return stored.filter(object -> object.is(mark)).isPresent();
  }

  boolean isGone() {
    return stored.isPresent() && !seen.exists();
  }

  /** Returns whether the read found anything but what was stored. */
  boolean differs() {
    return !last.state().equals(seen.state()) || !last.privateData().equals(seen.privateData());
  }

  /** Returns the arguments that someone else has changed, which are all of them if it is gone. */
  Set<String> drifted(Schema schema) {
    return last.state().equals(seen.state())
        ? Set.of()
        : Planner.changedArguments(schema, last.state(), seen.state()).stream()
            .map(Attribute::name)
            .collect(Collectors.toSet());
  }
}
