package dev.loam.engine.lifecycle;

/** State or an identity as it was saved: JSON in the shape of the given schema version. */
public record StoredState(String type, long version, String json) {}
