package dev.loam.reconciler.gate;

import dev.loam.schema.AttributePath;

/** The names and advice that differ between the agent's messages and the controller's. */
public interface Wording {
  /** Returns the sentence that tells a user how to stop managing this resource's object. */
  String howToRelease();

  /** Returns an argument's path as this host's users write it. */
  default String nameOf(AttributePath path) {
    return path.toString();
  }
}
