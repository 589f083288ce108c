package dev.loam.agent.config;

import dev.loam.schema.Value;

/** What references are evaluated against. */
public interface Scope {
  /** Returns the whole value of a resource or a data source. */
  Value valueOf(String address);

  /** Is told of each secret that an evaluation passes on. */
  void hide(Value secret);
}
