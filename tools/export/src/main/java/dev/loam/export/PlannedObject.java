package dev.loam.export;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.reconciler.gate.Rules;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One object that an input asks for.
 *
 * @param source its provider, if that is at hand and has the type
 * @param state what it will be, with unknowns, and with {@link Masks#SECRET} for each secret. It is
 *     null if the object is to be deleted, and unknown if its instances are.
 * @param unset the top-level attributes in which an unknown server default is just one that the
 *     user left out
 * @param written the top-level attributes that the configuration sets
 * @param settings its provider's settings, as far as they are known and not secret
 * @param change what is to happen to it, with its secrets
 */
record PlannedObject(
    String address,
    String provider,
    String type,
    Optional<ProviderSource> source,
    Value state,
    Predicate<String> unset,
    Predicate<String> written,
    Value settings,
    List<String> ancestors,
    Rules.Subject change) {
  /** Returns whether the object will exist. */
  boolean remains() {
    return state.isPresent();
  }

  /** With no state to compare it with, an object is judged as new. */
  static Rules.Subject created(
      String type, String address, Value namespace, Value after, Predicate<String> isSecret) {
    return new Rules.Subject(
        type,
        address,
        namespace,
        List.of("create"),
        Value.nullOf(Type.DYNAMIC),
        after,
        true,
        isSecret);
  }
}
