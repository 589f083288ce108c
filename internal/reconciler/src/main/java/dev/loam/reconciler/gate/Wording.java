package dev.loam.reconciler.gate;

import dev.loam.schema.AttributePath;

/** The words in which one host's users know things. */
public interface Wording {
  /** Returns the sentence that tells a user how to stop managing this resource's object. */
  String howToRelease();

  /** Returns an argument's path as this host's users write it. */
  default String nameOf(AttributePath path) {
    return path.toString();
  }
}
