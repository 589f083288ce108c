package dev.loam.schema;

/** How many objects a nested attribute or a block holds. Loam may add more. */
public enum Nesting {
  /** One object, or null. */
  SINGLE,
  /** One object, which is there even when the block is left out. For blocks only. */
  GROUP,
  /** Objects in order. */
  LIST,
  /** Distinct objects in no order. */
  SET,
  /** Objects by name. */
  MAP
}
