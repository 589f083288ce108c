package dev.loam.engine.plan;

import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Works out which nested object in one collection is which in another, in near-linear time. */
final class Pairing {
  private Pairing() {}

  static boolean hasKey(Attribute attribute) {
    return (attribute.nesting() == Nesting.LIST || attribute.nesting() == Nesting.SET)
        && attribute.nested().attributes().stream().anyMatch(Attribute::isKey);
  }

  /** Returns whether objects keep their identity while the collection changes. */
  static boolean isAddressable(Attribute attribute) {
    return hasKey(attribute)
        || (attribute.nesting() != Nesting.LIST && attribute.nesting() != Nesting.SET);
  }

  static Value key(Schema schema, Value object) {
    return Value.tuple(
        schema.attributes().stream()
            .filter(Attribute::isKey)
            .map(key -> SemanticEquality.of(key, object.get(key.name())))
            .toList());
  }

  /**
   * Returns, for each wanted object, the one in {@code have} that it stands for, or a null. They
   * are paired by declared key, else by content in a set, else by path.
   */
  static List<Value> partners(Attribute attribute, NestedObjects wanted, NestedObjects have) {
    Schema schema = attribute.nested();
    if (hasKey(attribute)) {
      Map<Value, Value> byKey = new HashMap<>();
      for (int i = 0; i < have.size(); i++) {
        byKey.putIfAbsent(key(schema, have.get(i)), have.get(i));
      }
      return IntStream.range(0, wanted.size())
          .mapToObj(
              i -> byKey.getOrDefault(key(schema, wanted.get(i)), Value.nullOf(schema.type())))
          .toList();
    }
    if (attribute.nesting() == Nesting.SET) {
      return byContent(schema, wanted, have);
    }
    return IntStream.range(0, wanted.size()).mapToObj(i -> wanted.counterpart(i, have)).toList();
  }

  /**
   * Returns whether {@code have} is all that {@code wanted} asks for. An unset server default asks
   * for nothing.
   */
  static boolean satisfies(Attribute attribute, Value wanted, Value have) {
    if (wanted.isNull() && attribute.serverDefault().isPresent()) {
      return true;
    }
    if (!attribute.isNested() || !wanted.isPresent()) {
      return SemanticEquality.same(attribute, wanted, have);
    }
    NestedObjects wants = NestedObjects.of(attribute, wanted);
    NestedObjects haves = NestedObjects.of(attribute, have);
    if (wants.size() != haves.size()) {
      return false;
    }
    IntFunction<Value> partner =
        attribute.nesting() == Nesting.SET
            ? partners(attribute, wants, haves)::get
            : i -> wants.counterpart(i, haves);
    return IntStream.range(0, wants.size())
        .allMatch(i -> satisfies(attribute.nested(), wants.get(i), partner.apply(i)));
  }

  private static boolean satisfies(Schema schema, Value wanted, Value have) {
    return wanted.isPresent()
        && have.isPresent()
        && schema.attributes().stream()
            .filter(SemanticEquality::isStoredArgument)
            .allMatch(
                attribute ->
                    satisfies(attribute, wanted.get(attribute.name()), have.get(attribute.name())));
  }

  private static List<Value> byContent(Schema schema, NestedObjects wanted, NestedObjects have) {
    // Objects that set the same server defaults can share one hash index of the other side.
    Map<Set<Attribute>, List<Integer>> groups = new LinkedHashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      groups.computeIfAbsent(pinned(schema, wanted.get(i)), any -> new ArrayList<>()).add(i);
    }
    List<Value> partners =
        new ArrayList<>(Collections.nCopies(wanted.size(), Value.nullOf(schema.type())));
    BitSet taken = new BitSet();
    // The most particular go first, so that a vaguer object cannot take their only partner.
    groups.entrySet().stream()
        .sorted(Comparator.comparingInt(group -> -group.getKey().size()))
        .forEachOrdered(
            group -> {
              Predicate<Attribute> counted =
                  attribute ->
                      attribute.serverDefault().isEmpty() || group.getKey().contains(attribute);
              Map<Value, Deque<Integer>> index = new HashMap<>();
              for (int j = taken.nextClearBit(0); j < have.size(); j = taken.nextClearBit(j + 1)) {
                index
                    .computeIfAbsent(
                        SemanticEquality.of(schema, have.get(j), counted),
                        any -> new ArrayDeque<>(1))
                    .add(j);
              }
              for (int i : group.getValue()) {
                Iterator<Integer> candidates =
                    index
                        .getOrDefault(
                            SemanticEquality.of(schema, wanted.get(i), counted),
                            new ArrayDeque<>(0))
                        .iterator();
                while (partners.get(i).isNull() && candidates.hasNext()) {
                  int j = candidates.next();
                  if (satisfies(schema, wanted.get(i), have.get(j))) {
                    partners.set(i, have.get(j));
                    taken.set(j);
                    candidates.remove();
                  }
                }
              }
            });
    return partners;
  }

  private static Set<Attribute> pinned(Schema schema, Value object) {
    return schema.attributes().stream()
        .filter(
            attribute ->
                attribute.serverDefault().isPresent() && !object.get(attribute.name()).isNull())
        .collect(Collectors.toSet());
  }
}
