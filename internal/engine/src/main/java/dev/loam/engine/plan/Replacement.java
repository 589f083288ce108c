package dev.loam.engine.plan;

import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;

/** Finds the changes that need a new object. */
public final class Replacement {
  private Replacement() {}

  /** Returns paths whose value differs between the states, as Terraform ignores any other. */
  public static List<AttributePath> paths(Schema schema, Value prior, Value planned) {
    return paths(schema, prior, planned, AttributePath.ROOT);
  }

  private static List<AttributePath> paths(
      Schema schema, Value prior, Value planned, AttributePath path) {
    List<AttributePath> found = new ArrayList<>();
    for (Attribute attribute : schema.attributes()) {
      Value before = prior.get(attribute.name());
      Value after = planned.get(attribute.name());
      if (!canReplace(attribute) || SemanticEquality.same(attribute, after, before)) {
        continue;
      }
      AttributePath here = path.attribute(attribute.name());
      if (attribute.replaceRule().map(rule -> rule.test(before, after)).orElse(false)) {
        found.add(here);
      } else if (holdsRule(attribute)) {
        found.addAll(inside(attribute, before, after, here));
      }
    }
    return found;
  }

  private static List<AttributePath> inside(
      Attribute attribute, Value before, Value after, AttributePath path) {
    Schema schema = attribute.nested();
    if (NestedObjects.isSingle(attribute)) {
      List<AttributePath> inner = paths(schema, before, after, path);
      return inner.isEmpty() || (before.isPresent() && after.isPresent()) ? inner : List.of(path);
    }
    NestedObjects olds = NestedObjects.of(attribute, before);
    NestedObjects news = NestedObjects.of(attribute, after);
    boolean sameLengthList =
        attribute.nesting() == Nesting.LIST && after.isPresent() && olds.size() == news.size();
    if (!Pairing.isAddressable(attribute) && !sameLengthList) {
      return ruled(attribute, after).equals(ruled(attribute, before)) ? List.of() : List.of(path);
    }
    // Adding or removing an object is an update. Only a change to one that stays can replace.
    boolean replaces = after.isUnknown() && olds.size() > 0;
    List<Value> partners = Pairing.partners(attribute, news, olds);
    for (int i = 0; i < news.size() && !replaces; i++) {
      boolean couldBeAny =
          olds.size() > 0
              && Pairing.hasKey(attribute)
              && !Pairing.key(schema, news.get(i)).isWhollyKnown();
      replaces =
          couldBeAny
              || (partners.get(i).isPresent()
                  && !paths(schema, partners.get(i), news.get(i)).isEmpty());
    }
    return replaces ? List.of(path) : List.of();
  }

  /** Returns what the members that have a rule mean, each with all that is inside it. */
  private static Value ruled(Attribute attribute, Value value) {
    return SemanticEquality.ofEach(
        attribute,
        value,
        object ->
            Value.tuple(
                attribute.nested().attributes().stream()
                    .filter(Replacement::canReplace)
                    .map(
                        member ->
                            hasRule(member)
                                ? SemanticEquality.of(member, object.get(member.name()))
                                : ruled(member, object.get(member.name())))
                    .toList()));
  }

  private static boolean canReplace(Attribute attribute) {
    return SemanticEquality.isStoredArgument(attribute)
        && (hasRule(attribute) || holdsRule(attribute));
  }

  private static boolean holdsRule(Attribute attribute) {
    return attribute.isNested() && attribute.nested().contains(Replacement::hasRule);
  }

  private static boolean hasRule(Attribute attribute) {
    return attribute.replaceRule().isPresent();
  }
}
