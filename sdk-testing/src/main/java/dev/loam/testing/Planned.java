package dev.loam.testing;

/** What a plan would do. Loam may add more. */
public enum Planned {
  NOTHING,
  CREATE,
  UPDATE,
  REPLACE
}
