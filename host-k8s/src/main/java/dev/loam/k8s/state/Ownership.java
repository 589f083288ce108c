package dev.loam.k8s.state;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which external objects a state owns, by labels on it, and finds their other owners. */
public final class Ownership {
  private final ManagedObject managed;
  private final ConfiguredProvider provider;
  private final ResourceType type;
  private final StateSecret state;

  public Ownership(ManagedObject managed, ConfiguredProvider provider, StateSecret state) {
    this.managed = managed;
    this.provider = provider;
    this.state = state;
    type = provider.lifecycle().schema().resource(managed.key.kind().type());
  }

  /** Has the state's writes carry the labels, and checks the object that it already has. */
  public void assume() {
    // Where a type has no identity, two creates may give one id to two objects.
    state.owning(record -> managed.onlyObserves() ? Set.of() : labels(record), this::isExclusive);
    // An object that was only observed until now becomes an owner here.
    state
        .load()
        .filter(record -> state.isBound() && state.owned().isEmpty() && isExclusive(record))
        .ifPresent(
            record -> {
              Set<String> labels = labels(record);
              labels.forEach(this::checkFree);
              if (!labels.isEmpty() && !managed.onlyObserves()) {
                state.claim(record, "");
              }
            });
  }

  private boolean isExclusive(ResourceRecord record) {
    return type.hasIdentity() || record.isUnconfirmed();
  }

  /**
   * A create in flight owns what it names, so that its recovery cannot find another's object. A
   * deposed object is owned until it is deleted, so that nobody adopts it meanwhile.
   */
  private Set<String> labels(ResourceRecord record) {
    return ObjectIds.keys(type, record).stream()
        .map(provider::digestInTarget)
        .collect(Collectors.toSet());
  }

  /**
   * Returns the other owners of an external object, without names, which may be another tenant's.
   */
  public List<ReconcileHost.Owner> others(String key) {
    return rivals(provider.digestInTarget(key), true)
        .map(rival -> new ReconcileHost.Owner("another object", rival.adopted(), false))
        .toList();
  }

  /** Refuses to make an external object whose identity another object manages. */
  public void check(Value planned) {
    ObjectIds.key(type, type.absent().identity(), planned)
        .filter(key -> type.hasIdentity())
        .map(provider::digestInTarget)
        .filter(label -> !state.owned().contains(label))
        .ifPresent(this::checkFree);
  }

  /** The cache will do, since a claim asks the server once it has been written. */
  private void checkFree(String label) {
    if (rivals(label, false).findAny().isPresent()) {
      throw Held.unconditionally(
          Held.Reason.OWNED_BY_ANOTHER,
          "Another object already manages this external object. Remove one of the two. If the other"
              + " has been deleted, loam k8s state lists its state, and loam k8s release gives it"
              + " up.");
    }
  }

  /** What an object in the same namespace owns may be observed. */
  private Stream<StateIndex.Owner> rivals(String label, boolean fresh) {
    return state.others.otherOwners(label, fresh).stream()
        .filter(
            owner -> !managed.onlyObserves() || !owner.namespace().equals(managed.key.namespace()));
  }
}
