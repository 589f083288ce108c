package dev.loam.k8s.controller;

import dev.loam.engine.reconcile.Settling;
import dev.loam.engine.reconcile.Watch;

/** What the controller remembers of an object between passes. Losing it costs nothing. */
final class Memory {
  final Settling settling = new Settling();
  final Watch watch = new Watch();
  volatile int failures;
  volatile int changesInARow;
  volatile String phase = "pending";
}
