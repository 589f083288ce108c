package dev.loam.schema.internal;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.function.Function;

/** What the engine and the hosts ask of a schema and its parts, and no author does. */
public final class Schemas {
  private Schemas() {}

  /** Returns an object with a value for each attribute. It shares its keys with the schema. */
  public static Value object(Schema schema, Function<Attribute, Value> member) {
    return Value.object(
        SortedEntries.of(schema.type().attributes()).with(schema.attributes(), member));
  }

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

  /** Returns whether a type is {@link Type#DYNAMIC} or has it anywhere inside. */
  public static boolean hasDynamic(Type type) {
    return type.kind() == Type.Kind.DYNAMIC
        || (type.isCollection() && hasDynamic(type.element()))
        || type.elements().stream().anyMatch(Schemas::hasDynamic)
        || type.attributes().values().stream().anyMatch(Schemas::hasDynamic);
  }
}
