package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.reconciler.change.Held;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An object that others refer to is deleted after them. Objects that refer to each other go
 * together, once all are being deleted.
 */
final class DeletionOrder {
  private final Controller controller;

  DeletionOrder(Controller controller) {
    this.controller = controller;
  }

  /** Holds an object whose turn has not come. */
  void check(ObjectKey key) {
    List<ObjectKey> users = controller.users(key);
    if (users.isEmpty()) {
      return;
    }
    Set<ObjectKey> all = allUsers(key);
    boolean inCycle = all.remove(key);
    if (inCycle
        && all.stream().allMatch(user -> isFreeToGo(user) && allUsers(user).contains(key))) {
      return;
    }
    throw Held.waiting(
        "It is not deleted while "
            + label(users.get(0))
            + " refers to it."
            + (inCycle
                ? " It is in a cycle of references, so it waits until all of these can be deleted,"
                    + " or a reference is taken out: "
                    + all.stream()
                        .limit(20)
                        .map(DeletionOrder::label)
                        .collect(Collectors.joining(", "))
                    + "."
                : ""),
        controller.settings.poll());
  }

  private Set<ObjectKey> allUsers(ObjectKey key) {
    Set<ObjectKey> found = new LinkedHashSet<>();
    for (Deque<ObjectKey> open = new ArrayDeque<>(List.of(key)); !open.isEmpty(); ) {
      controller.users(open.pop()).stream().filter(found::add).forEach(open::add);
    }
    return found;
  }

  private boolean isFreeToGo(ObjectKey key) {
    return controller
        .caches
        .cached(key)
        .map(object -> new ManagedObject(key.kind(), object))
        .filter(
            other ->
                other.object.isMarkedForDeletion()
                    && !other.isPaused()
                    && !other.needsApproval()
                    && !other.policy(false).protect())
        .isPresent();
  }

  private static String label(ObjectKey key) {
    return key.kind().name() + " " + key.name();
  }
}
