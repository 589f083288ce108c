package dev.loam.testing;

/** What a plan would do. Loam may add more. */
public enum Planned {
  NOTHING,
  CREATE,
  UPDATE,
  REPLACE,
  /** Only a {@link TestModule} plans this, for a resource that has left its text. */
  DELETE
}
