package dev.loam.api;

/** The operations on a resource that each have a timeout. Loam may add more. */
public enum Operation {
  CREATE,
  READ,
  UPDATE,
  DELETE
}
