package dev.loam.k8s.controller;

import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.ResourcePlan;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a person answer once, on a provider config, a cause that holds all of its objects: another
 * target, or an older provider. No object's change has been shown then, so the approval covers only
 * those that destroy nothing.
 */
final class ConfigApprovals {
  private final Controller controller;
  private final Set<ObjectKey> used = ConcurrentHashMap.newKeySet();

  ConfigApprovals(Controller controller) {
    this.controller = controller;
  }

  /** Returns a plan without the objections that its object's config has an approval for. */
  ResourcePlan unanswered(ManagedObject user, Inputs inputs, ResourcePlan plan) {
    GenericKubernetesResource config = config(user, inputs, plan).orElse(null);
    if (config == null
        || !Annotations.list(config, Annotations.APPROVE).contains(token(config, plan))) {
      return plan;
    }
    used.add(user.providerConfig());
    controller.soon(user.providerConfig());
    return plan.withObjections(plan.objections().stream().filter(each -> !isShared(each)).toList());
  }

  /** Returns the sentence that says how to approve a plan's shared cause, if that can be done. */
  Optional<String> offer(ManagedObject user, Inputs inputs, ResourcePlan plan) {
    ObjectKey key = user.providerConfig();
    return config(user, inputs, plan)
        .map(
            config ->
                " To approve that for every object whose change destroys nothing, annotate "
                    + key.kind().name()
                    + " "
                    + key.name()
                    + " with "
                    + Annotations.APPROVE
                    + " "
                    + token(config, plan)
                    + ".");
  }

  private static Optional<GenericKubernetesResource> config(
      ManagedObject user, Inputs inputs, ResourcePlan plan) {
    return plan.isDestructive()
            || user.needsApproval()
            || plan.objections().stream().noneMatch(ConfigApprovals::isShared)
        ? Optional.empty()
        : inputs.object(user.providerConfig());
  }

  private static boolean isShared(Objection objection) {
    return objection.kind() == Objection.Kind.SHARED;
  }

  private static String token(GenericKubernetesResource config, ResourcePlan plan) {
    return Digests.token(
        config.getMetadata().getUid(),
        plan.objections().stream()
            .filter(ConfigApprovals::isShared)
            .map(Objection::cause)
            .toList());
  }

  /** Takes a config's approval away once it has been used, so that it answers no later hold. */
  void review(ObjectKey key) {
    if (!used.contains(key)) {
      return;
    }
    if (controller.users(key).stream().anyMatch(controller::awaitsAPass)) {
      controller.soon(key);
      return;
    }
    controller
        .cluster
        .get(key)
        .ifPresent(config -> controller.cluster.annotate(key, config, Annotations.APPROVE, ""));
    used.remove(key);
  }
}
