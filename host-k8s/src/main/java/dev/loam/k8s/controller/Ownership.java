package dev.loam.k8s.controller;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Meaning;
import dev.loam.engine.reconcile.ConfiguredProvider;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import dev.loam.schema.internal.Schemas;
import java.util.Optional;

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
    state.owning(
        record ->
            managed.onlyObserves() ? Optional.empty() : subject(record).flatMap(this::identity));
    // An object that was only observed until now becomes an owner here.
    state
        .load()
        .filter(record -> !state.ownsAnything())
        .ifPresent(
            record ->
                subject(record)
                    .filter(object -> identity(object).isPresent())
                    .ifPresent(
                        object -> {
                          check(object);
                          if (!managed.onlyObserves()) {
                            state.claim(record, "");
                          }
                        }));
  }

  /** A create in flight owns what it names, so that its recovery cannot find another's object. */
  private static Optional<Value> subject(ResourceRecord record) {
    return record
        .current()
        .or(() -> record.intent().map(ResourceRecord.Intent::config))
        .map(object -> Json.parse(object.state()));
  }

  /**
   * Refuses an external object that another object manages. One in the same namespace may be
   * observed.
   */
  void check(Value object) {
    identity(object)
        .filter(wanted -> !state.owns(wanted))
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

  private Optional<String> identity(Value object) {
    Value parts =
        Schemas.object(
            type.identity(),
            part ->
                Meaning.of(
                    type.schema().attribute(part.name()).orElse(part), object.get(part.name())));
    boolean whole =
        type.hasIdentity()
            && parts.isWhollyKnown()
            && type.identity().attributes().stream()
                .noneMatch(part -> part.isRequired() && parts.get(part.name()).isNull());
    return whole ? Optional.of(provider.digestInTarget(type.name() + parts)) : Optional.empty();
  }
}
