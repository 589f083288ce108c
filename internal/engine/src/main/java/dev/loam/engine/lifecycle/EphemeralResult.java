package dev.loam.engine.lifecycle;

import dev.loam.schema.Value;
import java.time.Instant;
import java.util.Optional;

/**
 * An open ephemeral resource.
 *
 * @param handle what renewing and closing need; it holds secrets and must not be stored
 */
public record EphemeralResult(Value result, Bytes handle, Optional<Instant> renewAt) {}
