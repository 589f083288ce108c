package dev.loam.agent.converge.work;

import dev.loam.reconciler.schedule.SteadyClock;
import java.time.InstantSource;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** The agent's clocks and its source of jitter, which a simulation replaces. */
public record Time(InstantSource clock, LongSupplier nanoTime, RandomGenerator jitter) {
  public static final Time REAL = new Time(SteadyClock.SYSTEM, System::nanoTime, new Random());
}
