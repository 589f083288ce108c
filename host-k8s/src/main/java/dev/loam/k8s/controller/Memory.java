package dev.loam.k8s.controller;

import dev.loam.engine.reconcile.Phase;
import dev.loam.engine.reconcile.Settling;
import dev.loam.engine.reconcile.Watch;
import java.util.concurrent.atomic.AtomicInteger;

/** What the controller remembers of an object between passes. Losing it costs nothing. */
final class Memory {
  final Settling settling = new Settling();
  final Watch watch = new Watch();
  final AtomicInteger failures = new AtomicInteger();
  volatile Phase phase = Phase.PENDING;
}
