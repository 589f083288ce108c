package dev.loam.engine.lifecycle;

import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import java.util.List;
import java.util.Optional;

/**
 * The signature of a provider function.
 *
 * @param variadic whether the last parameter, a list, is spread over the remaining arguments
 */
public record FunctionType(
    List<Attribute> parameters,
    boolean variadic,
    Type result,
    String description,
    Optional<String> deprecation) {}
