package dev.loam.schema.internal;

import dev.loam.schema.Value;

/** A builder that {@link Value#fromJava} takes for the value that it has so far. */
public interface Buildable {
  /** Returns that value. */
  Value build();
}
