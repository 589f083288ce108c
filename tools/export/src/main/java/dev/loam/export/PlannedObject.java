package dev.loam.export;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One object that an input asks for.
 *
 * @param source its provider, if that is at hand and has the type
 * @param state what it will be, with unknowns, and with {@link Masks#SECRET} for each secret
 * @param unset the top-level attributes in which an unknown server default is just one that the
 *     user left out
 * @param written the top-level attributes that the configuration sets
 * @param settings its provider's settings, as far as they are known and not secret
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
    List<String> ancestors) {}
