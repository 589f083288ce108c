package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The objects that a nested attribute or a block holds, seen the same way whatever its nesting. */
public final class NestedObjects {
  private final Attribute attribute;
  private final Value value;
  private final List<String> keys;
  private final List<Value> objects;

  private NestedObjects(Attribute attribute, Value value, List<String> keys, List<Value> objects) {
    this.attribute = attribute;
    this.value = value;
    this.keys = keys;
    this.objects = objects;
  }

  /** Returns the objects in {@code value}; none if it is null or unknown. */
  public static NestedObjects of(Attribute attribute, Value value) {
    if (!value.isPresent()) {
      return new NestedObjects(attribute, value, List.of(), List.of());
    }
    return switch (attribute.nesting()) {
      case SINGLE, GROUP -> new NestedObjects(attribute, value, List.of(), List.of(value));
      case LIST, SET -> new NestedObjects(attribute, value, List.of(), value.elements());
      case MAP ->
          new NestedObjects(
              attribute,
              value,
              List.copyOf(value.entries().keySet()),
              List.copyOf(value.entries().values()));
    };
  }

  /** Returns {@code object} with each attribute at any depth rewritten, outer ones first. */
  public static Value rewrite(
      Schema schema, Value object, BiFunction<Attribute, Value, Value> rewrite) {
    if (!object.isPresent()) {
      return object;
    }
    return schema.objectOf(
        attribute -> {
          Value value = rewrite.apply(attribute, object.get(attribute.name()));
          if (!attribute.isNested()) {
            return value;
          }
          NestedObjects elements = of(attribute, value);
          return elements.map(i -> rewrite(attribute.nested(), elements.get(i), rewrite));
        });
  }

  /**
   * Returns {@code object} with null for each attribute, at any depth, that passes {@code test}.
   */
  public static Value without(Schema schema, Value object, Predicate<Attribute> test) {
    return schema.contains(test)
        ? rewrite(
            schema,
            object,
            (attribute, value) -> test.test(attribute) ? Value.nullOf(attribute.type()) : value)
        : object;
  }

  /** Returns the attribute's value that holds these objects. Only a map uses the keys. */
  static Value collect(Attribute attribute, List<String> keys, List<Value> objects) {
    Type element = attribute.nested().type();
    boolean varied = attribute.type().kind() == Type.Kind.DYNAMIC;
    return switch (attribute.nesting()) {
      case SINGLE, GROUP -> objects.get(0);
      case LIST -> varied ? Value.tuple(objects) : Value.list(element, objects);
      case SET -> Value.set(element, objects);
      case MAP -> {
        Map<String, Value> entries = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
          entries.put(keys.get(i), objects.get(i));
        }
        yield varied ? Value.object(entries) : Value.map(element, entries);
      }
    };
  }

  /** Returns whether an attribute holds one object, and not a collection of them. */
  public static boolean isSingle(Attribute attribute) {
    return attribute.nesting() == Nesting.SINGLE || attribute.nesting() == Nesting.GROUP;
  }

  /** Returns how many objects there are. */
  public int size() {
    return objects.size();
  }

  /** Returns one object. */
  public Value get(int index) {
    return objects.get(index);
  }

  /** Returns the path of one object, given that of the attribute. */
  public AttributePath path(AttributePath base, int index) {
    return switch (attribute.nesting()) {
      case SINGLE, GROUP -> base;
      case LIST -> base.index(index);
      case SET -> base.member();
      case MAP -> base.key(keys.get(index));
    };
  }

  /**
   * Returns the object of {@code other} at the same path as one of these, or a null. A set has no
   * paths.
   */
  public Value counterpart(int index, NestedObjects other) {
    if (attribute.nesting() == Nesting.MAP && other.value.isPresent()) {
      return other.value.get(keys.get(index));
    }
    return attribute.nesting() != Nesting.SET && index < other.size()
        ? other.get(index)
        : Value.nullOf(attribute.nested().type());
  }

  /** Returns the attribute's value with each object replaced. A null or an unknown stays so. */
  public Value map(IntFunction<Value> replacement) {
    if (!value.isPresent()) {
      return value.isNull() ? Value.nullOf(attribute.type()) : Value.unknown(attribute.type());
    }
    return collect(attribute, keys, IntStream.range(0, size()).mapToObj(replacement).toList());
  }
}
