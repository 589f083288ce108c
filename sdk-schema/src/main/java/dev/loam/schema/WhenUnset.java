package dev.loam.schema;

/**
 * What happens to an argument that the server fills in when the user stops setting it. Loam may add
 * more.
 */
public enum WhenUnset {
  /** The last value stays, and nothing is planned. */
  KEEP,
  /** An update is planned in which the argument is absent, so that the server chooses again. */
  RESET
}
