package dev.loam.agent.converge.pass;

import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.RecordSlot;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.util.Map;

/** The changes that a person can make to one record, with no provider. */
public final class RecordEdits {
  private RecordEdits() {}

  /** Returns the record at an address, or says that there is none. */
  public static <T> T find(Map<String, T> records, String address) {
    T record = records.get(address);
    if (record == null) {
      throw Failure.of(
          address, "It is not in the state." + Suggestion.among(records.keySet(), address));
    }
    return record;
  }

  /**
   * Forgets, taints or untaints an object, for someone whose name is empty if it is this process's
   * user.
   */
  public static void make(State state, Instruction.Verb verb, String address, String who) {
    RecordSlot slot = state.store(address).onBehalfOf(who);
    ResourceRecord record = find(state.records(), address);
    switch (verb) {
      case FORGET -> {
        slot.delete("forgotten");
        state.statuses().clear(address);
      }
      case REPLACE -> {
        if (record.current().isEmpty() || record.policy().protect()) {
          throw Failure.of(
              address,
              record.policy().protect()
                  ? "It is protected. Apply it with prevent_destroy: false first."
                  : "It has no object to replace.");
        }
        slot.claim(record.toBeReplaced(), "marked for replacement");
      }
      case UNTAINT -> {
        if (record.current().filter(StoredObject::tainted).isEmpty()) {
          throw Failure.of(address, "It is not tainted.");
        }
        slot.claim(record.untainted(), "untainted");
      }
      default -> throw new IllegalArgumentException(verb + " is no edit of a record");
    }
  }
}
