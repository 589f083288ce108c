package dev.loam.wire;

import dev.loam.schema.AttributePath;
import dev.loam.wire.proto.Wire;

/** Attribute paths on the wire. */
public final class AttributePaths {
  private AttributePaths() {}

  /** Returns the path that a provider has sent. */
  public static AttributePath decode(Wire.AttributePath place) {
    AttributePath path = AttributePath.ROOT;
    for (Wire.AttributePath.Step step : place.getStepsList()) {
      path =
          step.hasAttributeName()
              ? path.attribute(step.getAttributeName())
              : step.hasElementKeyString()
                  ? path.key(step.getElementKeyString())
                  : step.hasElementKeyInt()
                      ? path.index((int) step.getElementKeyInt())
                      : path.member();
    }
    return path;
  }

  /** Returns a path as far as the protocol can follow it, which is up to the first set. */
  public static Wire.AttributePath encode(AttributePath path) {
    Wire.AttributePath.Builder place = Wire.AttributePath.newBuilder();
    for (AttributePath.Step step : path.steps()) {
      Wire.AttributePath.Step.Builder move = Wire.AttributePath.Step.newBuilder();
      step.attribute().ifPresent(move::setAttributeName);
      step.key().ifPresent(move::setElementKeyString);
      step.index().ifPresent(move::setElementKeyInt);
      if (!move.hasAttributeName() && !move.hasElementKeyString() && !move.hasElementKeyInt()) {
        break;
      }
      place.addSteps(move);
    }
    return place.build();
  }
}
