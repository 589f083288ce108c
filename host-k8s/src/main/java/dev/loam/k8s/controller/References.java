package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.reconciler.change.Held;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What one object owes to the objects that it refers to, and needs of them. */
final class References {
  private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

  private final Controller controller;
  private final ManagedObject user;
  private final List<ObjectKey> referred;

  References(Controller controller, ManagedObject user) {
    this.controller = controller;
    this.user = user;
    referred =
        user.references().stream()
            .flatMap(
                reference ->
                    reference.kindAmong(controller.scope.kinds()).stream()
                        .map(kind -> new ObjectKey(kind, user.key.namespace(), reference.name())))
            .filter(key -> Cluster.isName(key.name()) && !key.equals(user.key))
            .distinct()
            .toList();
  }

  /**
   * Holds the object, whose external object seems to be gone, until each of those has been read
   * again and is still there. It may only be gone because something that it is in has gone.
   */
  void awaitFreshReads(PassHistory history) {
    Instant missed = history.missedAt.orElseGet(controller.clock::instant);
    history.missedAt = Optional.of(missed);
    for (ObjectKey other : referred) {
      String name = other.kind().name() + " " + other.name();
      if (!controller.hasHadAPassSince(other, missed)) {
        controller.lookAgain(other);
        throw Held.waiting("It seems to be gone, so " + name + " is read first.", CHECK_EVERY);
      }
      if (controller
          .cluster
          .get(other)
          .filter(object -> StatusDraft.isReady(ManagedObject.section(object, "status")))
          .isEmpty()) {
        throw Held.waiting(
            "It is gone, and waits for " + name + ", which is not Ready.",
            controller.settings.poll());
      }
    }
  }

  /**
   * Notes on each of those whether this object's external object outlives it, and so still needs
   * theirs.
   */
  void markKept(boolean kept) {
    String self = user.key.kind().name() + "/" + user.key.name();
    for (ObjectKey other : referred) {
      controller
          .cluster
          .get(other)
          .filter(any -> !other.kind().isData())
          .ifPresent(
              object -> {
                Set<String> users = new TreeSet<>(Annotations.list(object, Annotations.KEPT_FOR));
                if (kept ? users.add(self) : users.remove(self)) {
                  controller.cluster.annotate(
                      other, object, Annotations.KEPT_FOR, String.join(",", users));
                }
              });
    }
  }
}
