package dev.loam.testing;

/** What a plan would do. */
public enum Planned {
  NOTHING,
  CREATE,
  UPDATE,
  REPLACE
}
