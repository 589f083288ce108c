package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.value.Json;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.state.StateSecret;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.tfstate.TerraformState;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Adopts the external object that an object's annotations or its adoptionPolicy ask for. */
record Adopter(
    Inputs inputs,
    ManagedObject managed,
    StateSecret state,
    Adoption adoption,
    Policy policy,
    Supplier<DesiredState> desired) {
  /**
   * An annotation is acted on once, when it has been set, changed or removed, since after a
   * replacement it names the old object.
   */
  void follow() {
    Optional<String> id = managed.annotation(Annotations.EXTERNAL_NAME);
    Optional<String> secret =
        managed.annotation(Annotations.TERRAFORM_STATE).filter(any -> id.isEmpty());
    String name =
        id.or(() -> secret.map(each -> "the Terraform state in Secret " + each)).orElse("");
    if (secret.isEmpty()
        && isSearching(managed)
        && state.load().filter(ResourceRecord::holdsAnything).isEmpty()) {
      Optional<Instance> found = adoption.search(id, desired.get());
      state.adopting(name);
      found.ifPresent(
          object -> adopt(object, name.isEmpty() ? "the existing external object" : name));
      return;
    }
    if (name.equals(state.adopted())) {
      return;
    }
    Instance found =
        id.map(adoption::lookUp)
            .or(() -> secret.map(this::stored).map(adoption::lookUp))
            .orElse(null);
    if (found == null || adoption.isCurrent(found)) {
      state.adopting(name);
      state.save(state.load().orElseThrow(), "");
    } else if (adoption.isTaken()) {
      throw Failure.of(
          "Cannot adopt " + name,
          "This object manages another external object. Put the annotation "
              + (id.isPresent() ? Annotations.EXTERNAL_NAME : Annotations.TERRAFORM_STATE)
              + " back as it was. To let go of that one, delete this object without Delete in its"
              + " managementPolicies, and apply it again.");
    } else if (!isDeletingItsOwn()) {
      state.adopting(name);
      adopt(found, name);
    }
  }

  /** Returns whether an object says how to find an external object. */
  static boolean canAdopt(ManagedObject managed) {
    return isSearching(managed)
        || Stream.of(Annotations.EXTERNAL_NAME, Annotations.TERRAFORM_STATE)
            .anyMatch(name -> managed.annotation(name).isPresent());
  }

  private static boolean isSearching(ManagedObject managed) {
    return managed.adoptsIfExists()
        && managed.hasArguments()
        && !managed.object.isMarkedForDeletion();
  }

  private void adopt(Instance found, String what) {
    Optional<DesiredState> wanted =
        managed.hasArguments() ? Optional.of(desired.get()) : Optional.empty();
    adoption.adopt(found, wanted.map(DesiredState::policy).orElse(policy), wanted);
    inputs
        .controller()
        .cluster
        .event(managed.object, false, Reason.ADOPTED_EXTERNAL_RESOURCE, "Adopted " + what);
  }

  private StoredObject stored(String secret) {
    try {
      return TerraformState.object(
          Json.parse(
              new Arguments(inputs, managed.key.namespace())
                  .text(secret, Annotations.TERRAFORM_STATE_KEY)));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot adopt",
          Annotations.TERRAFORM_STATE_KEY
              + " of Secret "
              + secret
              + " is not what loam k8s import writes.");
    }
  }

  /** If that has gone, it must not take up another only to destroy it. */
  private boolean isDeletingItsOwn() {
    return managed.object.isMarkedForDeletion()
        && state.load().flatMap(ResourceRecord::current).isPresent();
  }
}
