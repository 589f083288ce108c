package dev.loam.k8s.controller;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.reconcile.ConfiguredProvider;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.Identities;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each external object that has an identity one owner, by a label on that owner's state. */
final class Ownership {
  private final Managed managed;
  private final ConfiguredProvider provider;
  private final ResourceType type;
  private final StateSecret state;

  /** Has the state's writes carry the label, and checks the object that it already has. */
  Ownership(Managed managed, ConfiguredProvider provider, StateSecret state) {
    this.managed = managed;
    this.provider = provider;
    this.state = state;
    type = provider.lifecycle().schema().resource(managed.key.kind().type());
    state.owning(record -> managed.onlyObserves() ? Set.of() : identities(record));
    // An object that was only observed until now becomes an owner here.
    state
        .load()
        .filter(record -> state.owned().isEmpty())
        .ifPresent(
            record -> {
              Set<String> identities = identities(record);
              identities.forEach(this::checkFree);
              if (!identities.isEmpty() && !managed.onlyObserves()) {
                state.claim(record, "");
              }
            });
  }

  /**
   * A create in flight owns what it names, so that its recovery cannot find another's object. An
   * old half is owned until it is deleted, so that nobody adopts it meanwhile.
   */
  private Set<String> identities(ResourceRecord record) {
    return Stream.of(
            record.current().stream(),
            record.intent().map(ResourceRecord.Intent::config).stream(),
            record.deposed().stream())
        .flatMap(objects -> objects)
        .flatMap(
            object -> digest(Json.parse(object.identity()), Json.parse(object.state())).stream())
        .collect(Collectors.toSet());
  }

  /**
   * Refuses an external object that another object manages. One in the same namespace may be
   * observed.
   */
  void check(Instance object) {
    digest(object.identity(), object.state()).ifPresent(this::checkFree);
  }

  /** Does the same for one that is only planned. */
  void check(Value planned) {
    check(type.absent().withState(planned));
  }

  private void checkFree(String identity) {
    Optional.of(identity)
        .filter(wanted -> !state.owned().contains(wanted))
        .flatMap(state.others::otherOwner)
        .filter(namespace -> !managed.onlyObserves() || !namespace.equals(managed.key.namespace()))
        .ifPresent(
            namespace -> {
              // It does not say which, as that may be another tenant's.
              throw Held.firmly(
                  Held.Reason.OWNED_BY_ANOTHER,
                  "Another object already manages this external object.");
            });
  }

  /** What has no identity yet goes by its attributes, if they have every part of one. */
  private Optional<String> digest(Value identity, Value attributes) {
    Value parts = Identities.meaning(type, identity.isNull() ? attributes : identity);
    boolean whole =
        type.hasIdentity()
            && parts.isWhollyKnown()
            && parts.entries().values().stream().anyMatch(Value::isPresent)
            && type.identity().attributes().stream()
                .noneMatch(
                    part ->
                        (part.isRequired() && parts.get(part.name()).isNull())
                            || (identity.isNull()
                                && type.schema().attribute(part.name()).isEmpty()));
    return whole ? Optional.of(provider.digestInTarget(type.name() + parts)) : Optional.empty();
  }
}
