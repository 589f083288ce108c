package dev.loam.expressions.eval;

/** The time and the memory that one evaluation may take. Each is paid for before it is used. */
public final class Budget {
  public static final int MAX_STEPS = 10_000_000;
  static final int MAX_ELEMENTS = 1_000_000;
  static final int MAX_CHARACTERS = 8 << 20;
  private static final long MAX_BYTES = 128 << 20;
  private static final int BYTES_PER_ELEMENT = 24;
  static final int CHARACTERS_PER_STEP = 100;

  /** No operator absorbs this, as {@code ||} does another error. */
  static final class Exceeded extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Exceeded(String limit) {
      super("it is past the limit of " + limit);
    }
  }

  private long steps;
  private long bytes;
  long resultSize;

  /** Returns the steps that have been taken. */
  public long steps() {
    return steps;
  }

  /** Returns how many characters the result has when it is written out. */
  public long resultSize() {
    return resultSize;
  }

  void spend(long more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw new Exceeded(MAX_STEPS + " steps");
    }
  }

  /** Pays for looking at some characters. */
  void scan(long characters) {
    spend(characters / CHARACTERS_PER_STEP);
  }

  /** Refuses a string that would be too long. */
  void check(long characters) {
    if (characters > MAX_CHARACTERS) {
      throw new Exceeded((MAX_CHARACTERS >> 20) + " MiB in a string");
    }
  }

  /** Pays for a string. */
  void text(long characters) {
    check(characters);
    scan(characters);
    allocate(characters);
  }

  /** Pays for a list or a map that is about to be made. */
  void elements(long count) {
    grow(0, Math.max(0, count));
  }

  /** Pays for adding to one. */
  void grow(long size, long more) {
    if (more > MAX_ELEMENTS - size) {
      throw new Exceeded(MAX_ELEMENTS + " elements in a list");
    }
    spend(more);
    allocate(more * BYTES_PER_ELEMENT);
  }

  private void allocate(long more) {
    bytes += more;
    if (bytes > MAX_BYTES) {
      throw new Exceeded((MAX_BYTES >> 20) + " MiB of memory");
    }
  }
}
