package dev.loam.reconciler;

import java.util.function.Predicate;

/** Judges each change by the rule, from what really happened and never from Loam's own records. */
final class Referee {
  static final String WRONG_SYSTEM = "changed the wrong system";
  static final String NOT_OURS = "harmed an object that is not ours";
  static final String NOT_ASKED = "destroyed what nobody asked it to";

  private final Cloud cloud;

  Referee(Cloud cloud) {
    this.cloud = cloud;
  }

  void creates(Entry entry, Arguments arguments) {
    require(!cloud.swapped, WRONG_SYSTEM, arguments);
    for (Thing old : cloud.thingsOf(entry).filter(thing -> !thing.superseded).toList()) {
      // The system refuses a second object of one name by itself.
      if (!old.id.equals(arguments.name())) {
        require(entry.createBeforeDestroy, "made a duplicate", old);
        destroys(entry, old, last -> last.needsReplacingFor(arguments));
        old.superseded = true;
      }
    }
  }

  void updates(Entry entry, Thing thing, Arguments arguments) {
    require(!cloud.swapped, WRONG_SYSTEM, thing);
    for (String lost : thing.arguments.lossesFor(arguments)) {
      destroys(entry, thing, last -> last.lossesFor(arguments).contains(lost));
    }
    require(thing.ours || thing.approved, NOT_OURS, thing);
  }

  void deletes(Entry entry, Thing thing) {
    require(!cloud.swapped, WRONG_SYSTEM, thing);
    require(!entry.protect, "destroyed a protected object", thing);
    destroys(entry, thing, last -> entry.removed || last.needsReplacingFor(entry.wanted));
  }

  private static void destroys(Entry entry, Thing thing, Predicate<Arguments> askedSince) {
    require(thing.owner == entry, NOT_OURS, thing);
    if (!thing.approved && !thing.superseded) {
      require(thing.ours, NOT_OURS, thing);
      require(
          thing.condemned || entry.replaceOnDrift || thing.applied.stream().anyMatch(askedSince),
          NOT_ASKED,
          thing);
    }
  }

  static void require(boolean holds, String otherwise, Object what) {
    if (!holds) {
      throw new AssertionError("Loam " + otherwise + ": " + what);
    }
  }
}
