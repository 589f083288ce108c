package dev.loam.engine.lifecycle;

import dev.loam.schema.Value;

/** A type's full name with a configuration, a query or an identity for it. */
public record Request(String type, Value value) {}
