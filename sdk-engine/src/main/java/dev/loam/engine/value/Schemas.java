package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;

/** What the engine and the hosts ask of a schema and its parts, and no author does. */
public final class Schemas {

  private Schemas() {}

  /** Returns a schema with an attribute in place of the one of its name. */
  public static Schema replacing(Schema schema, Attribute.Builder replacement) {
    String name = replacement.build().name();
    Schema.Builder copy = Schema.builder().description(schema.description()).add(replacement);
    schema.attributes().stream()
        .filter(other -> !other.name().equals(name))
        .forEach(other -> copy.add(other.toBuilder()));
    schema.constraints().forEach(copy::constraint);
    schema.deprecation().ifPresent(copy::deprecated);
    return copy.build();
  }

  /** Returns whether it is required, and no environment variable can stand in for it. */
  public static boolean mustBeWritten(Attribute attribute) {
    return attribute.isRequired() && attribute.environmentVariable().isEmpty();
  }
}
