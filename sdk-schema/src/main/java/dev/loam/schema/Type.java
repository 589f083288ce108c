package dev.loam.schema;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type of a {@link Value}, as Terraform defines types. */
public final class Type {
  /** The families of types. Loam may add more. */
  public enum Kind {
    STRING,
    NUMBER,
    BOOL,
    LIST,
    SET,
    MAP,
    OBJECT,
    TUPLE,
    DYNAMIC
  }

  /** Unicode text. */
  public static final Type STRING = new Type(Kind.STRING, List.of(), Map.of());

  /** An exact decimal number, or an infinity. */
  public static final Type NUMBER = new Type(Kind.NUMBER, List.of(), Map.of());

  /** True or false. */
  public static final Type BOOL = new Type(Kind.BOOL, List.of(), Map.of());

  /** A placeholder that admits a value of any type. */
  public static final Type DYNAMIC = new Type(Kind.DYNAMIC, List.of(), Map.of());

  private final Kind kind;
  private final List<Type> elements;
  private final Map<String, Type> attributes;

  private Type(Kind kind, List<Type> elements, Map<String, Type> attributes) {
    this.kind = kind;
    this.elements = elements;
    this.attributes = attributes;
  }

  /** Returns the type of ordered collections of {@code element}. */
  public static Type list(Type element) {
    return new Type(Kind.LIST, List.of(element), Map.of());
  }

  /** Returns the type of unordered collections of distinct values of {@code element}. */
  public static Type set(Type element) {
    return new Type(Kind.SET, List.of(element), Map.of());
  }

  /** Returns the type of maps from text to {@code element}. */
  public static Type map(Type element) {
    return new Type(Kind.MAP, List.of(element), Map.of());
  }

  /** Returns the type of objects with exactly these attributes. */
  public static Type object(Map<String, Type> attributes) {
    return new Type(Kind.OBJECT, List.of(), SortedEntries.of(attributes));
  }

  /** Returns the type of sequences with one element of each given type. */
  public static Type tuple(List<Type> elements) {
    return new Type(Kind.TUPLE, List.copyOf(elements), Map.of());
  }

  /** Returns the family of this type. */
  public Kind kind() {
    return kind;
  }

  /** Returns whether this is a list, a set or a map. */
  public boolean isCollection() {
    return kind == Kind.LIST || kind == Kind.SET || kind == Kind.MAP;
  }

  /**
   * Returns the element type of a list, a set or a map.
   *
   * @throws IllegalStateException for any other type
   */
  public Type element() {
    if (!isCollection()) {
      throw new IllegalStateException(this + " has no element type");
    }
    return elements.get(0);
  }

  /** Returns the element types of a tuple; empty for any other type. */
  public List<Type> elements() {
    return kind == Kind.TUPLE ? elements : List.of();
  }

  /** Returns the attribute types of an object in name order; empty for any other type. */
  public Map<String, Type> attributes() {
    return attributes;
  }

  /** Returns whether this is {@link #DYNAMIC} or has it anywhere inside. */
  public boolean hasDynamic() {
    return kind == Kind.DYNAMIC
        || elements.stream().anyMatch(Type::hasDynamic)
        || attributes.values().stream().anyMatch(Type::hasDynamic);
  }

  /** Returns whether a value may stand where this type is declared, without conversion. */
  public boolean accepts(Value value) {
    if (kind == Kind.DYNAMIC || value.kind() == Kind.DYNAMIC) {
      return true;
    }
    if (value.kind() != kind) {
      return false;
    }
    if (!value.isPresent() || (isCollection() && equals(value.type()))) {
      return true;
    }
    return switch (kind) {
      case LIST, SET -> value.elements().stream().allMatch(element()::accepts);
      case MAP -> value.entries().values().stream().allMatch(element()::accepts);
      case TUPLE ->
          value.elements().size() == elements.size()
              && IntStream.range(0, elements.size())
                  .allMatch(i -> elements.get(i).accepts(value.elements().get(i)));
      case OBJECT ->
          value.entries().keySet().equals(attributes.keySet())
              && attributes.entrySet().stream()
                  .allMatch(entry -> entry.getValue().accepts(value.get(entry.getKey())));
      default -> true;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Type that
            && kind == that.kind
            && elements.equals(that.elements)
            && attributes.equals(that.attributes));
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind.name(), elements, attributes);
  }

  /** Returns this type as a Terraform configuration writes it, such as {@code list(string)}. */
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case STRING, NUMBER, BOOL -> name;
      case DYNAMIC -> "any";
      case LIST, SET, MAP -> name + "(" + element() + ")";
      case OBJECT -> name + "(" + attributes + ")";
      case TUPLE -> name + "(" + elements + ")";
    };
  }
}
