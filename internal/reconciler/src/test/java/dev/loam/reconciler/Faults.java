package dev.loam.reconciler;

import dev.loam.reconciler.schedule.SteadyClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The seeded source of all that goes wrong in a simulation, and its clock. */
public final class Faults extends Clock {
  /** The end of a process. Nothing in Loam catches it. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1;

    Crash() {
      super(null, null, false, false);
    }
  }

  final Random random;
  final List<String> trace = new ArrayList<>();

  /** How many in a hundred calls to the backend fail or lag. */
  int percent;

  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Duration error = Duration.ZERO;
  private int pointsLeft = -1;
  private Runnable interruption = () -> {};

  public Faults(long seed) {
    // Neighbouring seeds give Random nearly the same first numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  boolean strikes() {
    return percent > 0 && random.nextInt(100) < percent;
  }

  boolean losesReply() {
    return strikes();
  }

  /** Has {@code what} happen at one of the next few points. */
  void interruptSoon(Runnable what) {
    pointsLeft = random.nextInt(12);
    interruption = what;
  }

  void interruptNever() {
    pointsLeft = -1;
  }

  /** Marks a place just before or after a write or a request, where a process may die or freeze. */
  void point(String name) {
    if (pointsLeft >= 0 && pointsLeft-- == 0) {
      trace.add("  interrupted " + name);
      interruption.run();
    }
  }

  /** Sets the machine's clock, which no time passes for. */
  void jump(Duration offset) {
    trace.add("the clock is set by " + offset);
    error = error.plus(offset);
  }

  /** Returns the clock of a process that starts now. */
  InstantSource forNewProcess() {
    return new SteadyClock(now.plus(error), () -> Duration.between(Instant.EPOCH, now).toNanos());
  }

  void advance(Duration time) {
    now = now.plus(time);
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneOffset getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(java.time.ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
