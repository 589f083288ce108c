package dev.loam.engine.provider;

import static java.util.stream.Collectors.joining;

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

  static Instance move(
      ManagedType type, Session session, String provider, StoredState stored, Call call) {
    List<ResourceDeclaration.Move> named =
        type.options.moves.stream().filter(move -> move.type().equals(stored.type())).toList();
    if (named.isEmpty()) {
      throw Failure.of(
          "Cannot move to " + type.name(),
          "It does not accept state from "
              + stored.type()
              + "."
              + Suggestion.among(
                  type.options.moves.stream().map(ResourceDeclaration.Move::type).toList(),
                  stored.type()));
    }
    StateMove move =
        named.stream()
            .filter(each -> isFrom(each, provider))
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.of(
                        "Cannot move to " + type.name(),
                        "It accepts "
                            + stored.type()
                            + " only from provider "
                            + named.stream()
                                .map(
                                    each ->
                                        each.provider().isEmpty()
                                            ? prefix(each.type(), "_")
                                            : each.provider())
                                .collect(joining(" or "))
                            + ", and this one is from "
                            + provider
                            + "."))
            .rewrite();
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

  /** The types of google-beta start with google, as those of google do. */
  private static boolean isFrom(ResourceDeclaration.Move move, String address) {
    return move.provider().isEmpty()
        ? prefix(address.substring(address.lastIndexOf('/') + 1), "-")
            .equals(prefix(move.type(), "_"))
        : ("/" + address).endsWith("/" + move.provider());
  }

  private static String prefix(String name, String separator) {
    return name.split(separator, 2)[0];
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
                "The stored state does not fit the current schema ("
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
