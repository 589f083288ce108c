package dev.loam.agent.converge;

import dev.loam.reconciler.SteadyClock;
import java.time.InstantSource;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** The agent's clocks and its source of jitter, which a simulation replaces. */
record Time(InstantSource clock, LongSupplier nanoTime, RandomGenerator jitter) {
  static final Time REAL = new Time(SteadyClock.SYSTEM, System::nanoTime, new Random());
}
