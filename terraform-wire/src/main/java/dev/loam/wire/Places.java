package dev.loam.wire;

import dev.loam.schema.AttributePath;
import dev.loam.wire.proto.Wire;

/** Attribute paths on the wire. */
public final class Places {
  private Places() {}

  /** Returns the path that a provider has sent. */
  public static AttributePath decode(Wire.Place place) {
    AttributePath path = AttributePath.ROOT;
    for (Wire.Place.Step step : place.getStepsList()) {
      path =
          step.hasAttribute()
              ? path.attribute(step.getAttribute())
              : step.hasKey()
                  ? path.key(step.getKey())
                  : step.hasIndex() ? path.index((int) step.getIndex()) : path.member();
    }
    return path;
  }

  /** Returns a path as far as the protocol can follow it, which is up to the first set. */
  public static Wire.Place encode(AttributePath path) {
    Wire.Place.Builder place = Wire.Place.newBuilder();
    for (AttributePath.Step step : path.steps()) {
      Wire.Place.Step.Builder move = Wire.Place.Step.newBuilder();
      step.attribute().ifPresent(move::setAttribute);
      step.key().ifPresent(move::setKey);
      step.index().ifPresent(move::setIndex);
      if (!move.hasAttribute() && !move.hasKey() && !move.hasIndex()) {
        break;
      }
      place.addSteps(move);
    }
    return place.build();
  }
}
