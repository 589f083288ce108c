package dev.loam.schema.internal;

/** The limits on types and values that come from outside. */
public final class Limits {
  /** How deeply they may nest. */
  public static final int MAX_DEPTH = 200;

  /** The most digits that a number may have when it is written without an exponent. */
  public static final int MAX_DIGITS = 4096;

  private Limits() {}
}
