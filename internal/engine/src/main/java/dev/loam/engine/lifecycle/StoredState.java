package dev.loam.engine.lifecycle;

import dev.loam.engine.diagnostic.Failure;

/** State or an identity as it was saved: JSON in the shape of the given schema version. */
public record StoredState(String type, long version, String json) {
  /** Refuses state that a later release of the provider wrote. */
  public void refuseIfNewerThan(long current) {
    if (version > current) {
      throw Failure.of(
          "State from a newer provider",
          "This "
              + type
              + " was stored with schema version "
              + version
              + ", and this provider knows up to "
              + current
              + ". Use the version that wrote it, or a later one.");
    }
  }
}
