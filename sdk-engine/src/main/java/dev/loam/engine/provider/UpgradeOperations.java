package dev.loam.engine.provider;

import dev.loam.api.ProviderException;
import dev.loam.api.StateMove;
import dev.loam.api.StateUpgrade;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;

/** Brings stored state of an older version, or of another type, to a type's current schema. */
final class UpgradeOperations {
  private UpgradeOperations() {}

  static Value upgrade(ManagedType type, Session session, StoredState stored, Call call) {
    long current = type.description.version();
    stored.refuseIfNewerThan(current);
    return rewrite(
        type,
        session,
        "upgrade the state of ",
        stored,
        call,
        state -> {
          Value upgraded = state;
          for (long from = stored.version(); from < current; from++) {
            StateUpgrade step = type.options.upgrades.get(from);
            if (step == null) {
              throw new ProviderException(
                  "This provider no longer reads schema version "
                      + from
                      + ". Apply once with an earlier release of it first.");
            }
            upgraded = step.upgrade(upgraded);
          }
          return upgraded;
        });
  }

  static Instance move(ManagedType type, Session session, StoredState stored, Call call) {
    StateMove move = type.options.moves.get(stored.type());
    if (move == null) {
      throw Failure.of(
          "Cannot move to " + type.name(),
          "It does not accept state from "
              + stored.type()
              + "."
              + Suggestion.among(type.options.moves.keySet(), stored.type()));
    }
    return type.instance(
        rewrite(
            type,
            session,
            "move state to ",
            stored,
            call,
            state -> move.move(state, stored.version())),
        PrivateData.EMPTY);
  }

  private static Value rewrite(
      ManagedType type,
      Session session,
      String what,
      StoredState stored,
      Call call,
      StateUpgrade rewrite) {
    Schema schema = type.schema();
    Value raw =
        session.guard(what + type.name(), schema, List.of(), call, () -> Json.parse(stored.json()));
    // An old schema is not there to say which values were secret, so any of them may be.
    boolean asIs =
        stored.type().equals(type.name()) && stored.version() == type.description.version();
    Call hiding = asIs ? call : new Call().hiding(Sensitivity.texts(raw));
    return session.guard(
        what + type.name(),
        schema,
        List.of(),
        hiding,
        () -> {
          Value state;
          try {
            state = StateJson.decode(rewrite.upgrade(raw), schema);
          } catch (Failure e) {
            throw Failure.of(
                "Cannot " + what + type.name(),
                "It does not fit the current schema ("
                    + e.errors().get(0).detail()
                    + "). The provider must declare an upgrade for each change of type.");
          }
          // An attribute that is new in this release starts at its default, so that adding it plans
          // nothing.
          return NestedObjects.rewrite(
              schema,
              state,
              (attribute, value) ->
                  attribute.isWriteOnly()
                      ? Value.nullOf(attribute.type())
                      : value.isNull()
                          ? attribute.defaultValue().orElseGet(() -> Configs.absent(attribute))
                          : value);
        });
  }
}
