package dev.loam.engine.plan;

import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps the user's way of writing a value when a read returns another that means the same. */
public final class Spelling {
  private Spelling() {}

  /** Returns {@code observed}, with the form of {@code prior} wherever they mean the same. */
  public static Value keep(Schema schema, Value prior, Value observed) {
    if (!observed.isPresent()) {
      return observed;
    }
    return schema.objectOf(
        attribute -> {
          Value before = prior.get(attribute.name());
          Value now = observed.get(attribute.name());
          if (attribute.isWriteOnly()) {
            return Value.nullOf(attribute.type());
          }
          if (WriteOnlyValues.isTrigger(schema, attribute)) {
            return before.isNull() ? Value.nullOf(attribute.type()) : before;
          }
          return attribute(attribute, before, now);
        });
  }

  private static Value attribute(Attribute attribute, Value before, Value now) {
    if (Documents.isDocument(attribute)) {
      return before.isWhollyKnown() && SemanticEquality.same(attribute, before, now)
          ? before
          : Documents.isText(before) && now.hasEntries() ? Value.of(Json.print(now)) : now;
    }
    if (SemanticEquality.isNothing(attribute, now)) {
      // Blocks are never null, and neither is what a user could not have left null.
      boolean nullable = !attribute.isBlock() && !attribute.isComputed() && !attribute.isRequired();
      if (before.isNull()) {
        return nullable
            ? Value.nullOf(attribute.type())
            : now.isNull() ? Configs.absent(attribute) : now;
      }
      return !attribute.isResult() && SemanticEquality.isNothing(attribute, before)
          ? before
          : now.isNull() ? Configs.absent(attribute) : now;
    }
    if (!attribute.isNested()
        && SemanticEquality.isDynamic(attribute)
        && hasSameContent(before, now)) {
      return before;
    }
    if (!attribute.isNested()) {
      return SemanticEquality.equivalence(attribute)
          .map(equivalence -> plain(equivalence, before, now))
          .orElse(now);
    }
    NestedObjects elements = NestedObjects.of(attribute, now);
    List<Value> partners =
        Pairing.partners(attribute, elements, NestedObjects.of(attribute, before));
    return elements.map(i -> keep(attribute.nested(), partners.get(i), elements.get(i)));
  }

  private static Value plain(Equivalence equivalence, Value before, Value now) {
    if (!before.isPresent() || !now.isPresent() || before.kind() != now.kind()) {
      return now;
    }
    return switch (now.kind()) {
      case STRING ->
          before.equals(now) || matches(equivalence, before.asString(), now.asString())
              ? before
              : now;
      case NUMBER -> SemanticEquality.normalize(equivalence, before).equals(now) ? before : now;
      case LIST ->
          Value.list(
              now.type().element(),
              IntStream.range(0, now.elements().size())
                  .mapToObj(
                      i ->
                          i < before.elements().size()
                              ? plain(equivalence, before.elements().get(i), now.elements().get(i))
                              : now.elements().get(i))
                  .toList());
      case MAP -> {
        Map<String, Value> entries = new HashMap<>();
        now.entries()
            .forEach((key, entry) -> entries.put(key, plain(equivalence, before.get(key), entry)));
        yield Value.map(now.type().element(), entries);
      }
      case SET -> {
        Map<Value, List<Value>> spellings =
            before.elements().stream()
                .collect(
                    Collectors.groupingBy(
                        element -> SemanticEquality.normalize(equivalence, element)));
        yield Value.set(
            now.type().element(),
            now.elements().stream()
                .flatMap(
                    element ->
                        spellings
                            .getOrDefault(
                                SemanticEquality.normalize(equivalence, element), List.of(element))
                            .stream())
                .toList());
      }
      default -> now;
    };
  }

  private static boolean matches(Equivalence equivalence, String wanted, String observed) {
    try {
      return equivalence.matches(wanted, observed);
    } catch (RuntimeException unreadable) {
      return false;
    }
  }

  /** Compares two values whatever their types. What was a set may come back in any order. */
  private static boolean hasSameContent(Value before, Value now) {
    if (before.hasEntries() && now.hasEntries()) {
      return before.entries().keySet().equals(now.entries().keySet())
          && before.entries().keySet().stream()
              .allMatch(key -> hasSameContent(before.get(key), now.get(key)));
    }
    if (!before.hasElements() || !now.hasElements()) {
      return before.equals(now);
    }
    List<Value> was = before.elements();
    List<Value> is = now.elements();
    if (was.size() != is.size()) {
      return false;
    }
    return IntStream.range(0, was.size()).allMatch(i -> hasSameContent(was.get(i), is.get(i)))
        || (before.kind() == Type.Kind.SET
            && was.stream()
                .allMatch(one -> is.stream().anyMatch(other -> hasSameContent(one, other))));
  }
}
