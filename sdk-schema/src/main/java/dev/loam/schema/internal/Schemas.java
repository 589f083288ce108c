package dev.loam.schema.internal;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the engine and the hosts ask of a schema and its parts, and no author does. */
public final class Schemas {
  /** The rule of an attribute whose every change replaces the resource. */
  public static final BiPredicate<Value, Value> ALWAYS = (before, after) -> true;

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

  /** Returns whether every change replaces the resource, and not only those that a rule picks. */
  public static boolean alwaysReplaces(Attribute attribute) {
    return attribute.replaceRule().filter(ALWAYS::equals).isPresent();
  }

  /** Returns whether a type is {@link Type#DYNAMIC} or has it anywhere inside. */
  public static boolean hasDynamic(Type type) {
    return type.kind() == Type.Kind.DYNAMIC
        || (type.isCollection() && hasDynamic(type.element()))
        || type.elements().stream().anyMatch(Schemas::hasDynamic)
        || type.attributes().values().stream().anyMatch(Schemas::hasDynamic);
  }

  /** Returns whether a value may stand where {@code wanted} is declared, without conversion. */
  public static boolean conforms(Value value, Type wanted) {
    if (wanted.kind() == Type.Kind.DYNAMIC || value.kind() == Type.Kind.DYNAMIC) {
      return true;
    }
    if (value.kind() != wanted.kind()) {
      return false;
    }
    if (!value.isPresent() || (wanted.isCollection() && wanted.equals(value.type()))) {
      return true;
    }
    return switch (wanted.kind()) {
      case LIST, SET ->
          value.elements().stream().allMatch(each -> conforms(each, wanted.element()));
      case MAP ->
          value.entries().values().stream().allMatch(each -> conforms(each, wanted.element()));
      case TUPLE ->
          value.elements().size() == wanted.elements().size()
              && IntStream.range(0, wanted.elements().size())
                  .allMatch(i -> conforms(value.elements().get(i), wanted.elements().get(i)));
      case OBJECT ->
          value.entries().keySet().equals(wanted.attributes().keySet())
              && wanted.attributes().entrySet().stream()
                  .allMatch(entry -> conforms(value.get(entry.getKey()), entry.getValue()));
      default -> true;
    };
  }
}
