package dev.loam.k8s.cluster;

import dev.loam.engine.value.Names;
import dev.loam.reconciler.change.Held;
import java.util.Locale;

/** The reasons in conditions and events. A hold goes by its own. */
public enum Reason {
  AVAILABLE,
  UNAVAILABLE,
  CREATING,
  DELETING,
  RECONCILE_SUCCESS,
  RECONCILE_ERROR,
  RECONCILE_PAUSED,
  UNSETTLED,
  ADOPTED_EXTERNAL_RESOURCE,
  CREATED_EXTERNAL_RESOURCE,
  UPDATED_EXTERNAL_RESOURCE,
  REPLACED_EXTERNAL_RESOURCE,
  DELETED_EXTERNAL_RESOURCE,
  PROVIDER_WARNING,
  POLICY_WARNING;

  /** Returns one of these, or a {@link Held.Reason}, as Kubernetes spells it. */
  public static String label(Enum<?> reason) {
    return Names.pascalCase(reason.name().toLowerCase(Locale.ROOT));
  }
}
