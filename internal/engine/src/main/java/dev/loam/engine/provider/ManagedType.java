package dev.loam.engine.provider;

import dev.loam.api.Batchable;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.Operation;
import dev.loam.api.PlanRule;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.Watchable;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Models;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.binding.Role;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.ManagedKeys;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.Spelling;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A resource type with its models read, and what its operations share. */
final class ManagedType {
  final ResourceDeclaration<?, ?, ?> options;
  final Declared declared;
  final Models models;
  final Timeouts timeouts;
  final Optional<Identity> identity;
  final Optional<Model> query;
  final ResourceType description;
  final List<PlanRule<Object, Object, Object>> rules;

  ManagedType(ResourceDeclaration<?, ?, ?> options) {
    this.options = options;
    declared = options.declared;
    Models own = declared.models(Resource.class, options.schema);
    timeouts = new Timeouts(declared, options.timeouts, own.schema());
    models = own.withSchema(timeouts.addBlockTo(own.schema()));
    rules = Stream.concat(own.arguments().rules().stream(), options.rules.stream()).toList();
    if (declared.is(Importable.class) && options.identity != null) {
      throw declared.mistake(
          "it is Importable, which gives it an identity already; remove identity(...)");
    }
    identity =
        Optional.<Class<?>>ofNullable(
                declared.is(Importable.class)
                    ? Reflection.modelArguments(declared.type(), Importable.class).get(0)
                    : options.identity)
            .map(type -> new Identity(type, schema(), declared.mistakes()));
    query =
        declared.is(Listable.class)
            ? Optional.of(
                Model.of(
                    Reflection.modelArguments(declared.type(), Listable.class).get(0),
                    Role.OTHER_ARGUMENTS,
                    declared.mistakes()))
            : Optional.empty();
    query.ifPresent(
        model ->
            Declared.refuseWriteOnly(
                model.schema(), model.type().getSimpleName(), declared.mistakes()));
    if (query.isPresent() && !declared.is(Importable.class)) {
      throw declared.mistake("Terraform lists objects by their identity; implement Importable too");
    }
    Set<ResourceType.Ability> abilities = EnumSet.noneOf(ResourceType.Ability.class);
    if (options.export != null) {
      abilities.add(ResourceType.Ability.EXPORT);
    }
    if (options.idempotentCreate) {
      abilities.add(ResourceType.Ability.IDEMPOTENT_CREATE);
    }
    if (options.resumeFailedCreate) {
      if (!declared.is(Updatable.class)) {
        throw declared.mistake("a failed create is resumed by an update; implement Updatable too");
      }
      abilities.add(ResourceType.Ability.RESUME_CREATE);
    }
    if (options.replaceOnDrift) {
      abilities.add(ResourceType.Ability.REPLACE_ON_DRIFT);
    }
    Map.<Class<?>, ResourceType.Ability>of(
            Updatable.class,
            ResourceType.Ability.UPDATE,
            Importable.class,
            ResourceType.Ability.IMPORT,
            Findable.class,
            ResourceType.Ability.FIND,
            Watchable.class,
            ResourceType.Ability.WATCH,
            Batchable.class,
            ResourceType.Ability.BATCH)
        .forEach(
            (marker, ability) -> {
              if (declared.is(marker)) {
                abilities.add(ability);
              }
            });
    Stream.concat(options.provides.stream(), options.needs.stream())
        .map(ResourceType.Link::attribute)
        .forEach(
            name -> {
              if (schema()
                  .attribute(name)
                  .filter(attribute -> !attribute.isResult() && !Sensitivity.holdsSecret(attribute))
                  .isEmpty()) {
                throw declared.mistake(
                    "it provides or needs by "
                        + name
                        + ", which is not an argument or is secret."
                        + Suggestion.among(schema().type().attributes().keySet(), name));
              }
            });
    long version = version();
    description =
        new ResourceType(
            name(),
            schema(),
            version,
            identity.map(Identity::schema).orElseGet(() -> Schema.builder().build()),
            version,
            options.visibleWithin,
            state -> timeouts.of(Operation.CREATE, state),
            abilities,
            options.provides,
            options.needs);
  }

  private long version() {
    if (options.upgrades.isEmpty()) {
      return 0;
    }
    for (long from = options.upgrades.firstKey(); from < options.upgrades.lastKey(); from++) {
      if (!options.upgrades.containsKey(from)) {
        throw declared.mistake(
            "it has no upgrade from version "
                + from
                + ", so older state cannot reach the current version; declare one");
      }
    }
    return options.upgrades.lastKey() + 1;
  }

  String name() {
    return declared.name();
  }

  Schema schema() {
    return models.schema();
  }

  Instance instance(Value state, PrivateData privateData) {
    return new Instance(
        name(),
        state,
        privateData.toBytes(),
        identity.map(of -> of.in(state)).orElseGet(() -> description.absent().identity()));
  }

  /**
   * Returns an author's state as a value, keeping the spelling, the managed keys and the timeouts
   * of {@code prior}.
   */
  Value observed(State<?, ?> state, Value prior) {
    return timeouts.copy(
        prior,
        Spelling.keep(
            schema(), prior, ManagedKeys.only(schema(), models.value(state), List.of(prior))));
  }

  /** Returns the arguments whose change the author's code must act on. */
  List<Attribute> changedArguments(Value prior, Value planned) {
    return Planner.changedArguments(schema(), prior, planned).stream()
        .filter(attribute -> !timeouts.isBlock(attribute))
        .toList();
  }

  Execution execution(Session session, Call call, Operation operation, String verb, Value state) {
    return new Execution(session, call, verb + " " + name(), timeouts.of(operation, state))
        .hiding(schema(), state);
  }
}
