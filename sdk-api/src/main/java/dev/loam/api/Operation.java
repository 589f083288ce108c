package dev.loam.api;

/** The operations on a resource that each have a timeout. */
public enum Operation {
  CREATE,
  READ,
  UPDATE,
  DELETE
}
