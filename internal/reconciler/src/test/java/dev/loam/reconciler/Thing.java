package dev.loam.reconciler;

import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** An object in a simulated system, with what the simulation knows of it and Loam does not. */
final class Thing {
  final String id;
  Arguments arguments;
  Instant visibleAt = Instant.MIN;

  /** The resource that made or imported it, or null. */
  Entry owner;

  /** The idempotency key of the create that made it. */
  String key = "";

  /** Whether Loam made it, or it has matched its configuration since it was imported. */
  boolean ours;

  /** Whether its create did not finish, or a person said to replace it. */
  boolean condemned;

  /** Whether a replacement has been made for it. */
  boolean superseded;

  /** Whether a person has approved a hold of it since it last converged. */
  boolean approved;

  /** What may count as last applied: one configuration, or several after a lost reply. */
  final Set<Arguments> applied = new HashSet<>();

  Thing(String id, Arguments arguments) {
    this.id = id;
    this.arguments = arguments;
  }

  @Override
  public String toString() {
    return id + " " + arguments;
  }
}
