package dev.loam.agent.converge;

import java.time.Clock;
import java.time.InstantSource;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** The agent's clocks and its source of jitter, which a simulation replaces. */
record Time(InstantSource clock, LongSupplier nanoTime, RandomGenerator jitter) {
  static final Time REAL = new Time(Clock.systemUTC(), System::nanoTime, new Random());
}
