package dev.loam.k8s.controller;

import dev.loam.reconciler.Watch;
import dev.loam.reconciler.change.PerpetualDiff;
import dev.loam.reconciler.change.Phase;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** What the controller remembers of an object between passes. Losing it costs nothing. */
final class PassHistory {
  final PerpetualDiff perpetualDiff = new PerpetualDiff();
  final Watch watch = new Watch();
  final AtomicInteger failures = new AtomicInteger();
  volatile Phase phase = Phase.PENDING;

  /** When its latest pass began, once that has ended. */
  volatile Instant lastPass = Instant.MIN;

  /** When its external object was first found gone, while it is. */
  volatile Optional<Instant> missedAt = Optional.empty();
}
