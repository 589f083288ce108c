package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Policy;
import dev.loam.reconciler.ResourceRecord;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Adopts what an object's external name names, once: after a replacement it names the old object.
 */
final class ExternalName {
  private final Cluster cluster;
  private final ManagedObject managed;
  private final StateSecret state;

  ExternalName(Cluster cluster, ManagedObject managed, StateSecret state) {
    this.cluster = cluster;
    this.managed = managed;
    this.state = state;
  }

  /** Acts on a name that has been set, changed or removed since the last pass. */
  void follow(Adoption adoption, Policy policy, Supplier<DesiredState> desired) {
    String name = managed.annotation(ManagedObject.EXTERNAL_NAME).orElse("");
    if (name.equals(state.adopted())) {
      return;
    }
    Instance found = name.isEmpty() ? null : adoption.lookUp(name);
    if (found == null || adoption.isCurrent(found)) {
      state.adopting(name);
      state.save(state.load().orElseThrow(), "");
    } else if (adoption.isTaken()) {
      throw Failure.of(
          "Cannot adopt " + name,
          "This object manages another external object. Put the annotation "
              + ManagedObject.EXTERNAL_NAME
              + " back as it was. To let go of that one, delete this object without Delete in its"
              + " managementPolicies, and apply it again.");
    } else if (!isDeletingItsOwn()) {
      // An object that may neither create nor update need not say what its arguments are.
      Optional<DesiredState> wanted =
          managed.may("Create") || managed.may("Update")
              ? Optional.of(desired.get())
              : Optional.empty();
      state.adopting(name);
      adoption.adopt(found, policy, wanted);
      cluster.event(managed.object, false, Reason.ADOPTED_EXTERNAL_RESOURCE, "Adopted " + name);
    }
  }

  /** If that has gone, it must not take up another only to destroy it. */
  private boolean isDeletingItsOwn() {
    return managed.object.isMarkedForDeletion()
        && state.load().flatMap(ResourceRecord::current).isPresent();
  }
}
