package dev.loam.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.value.Documents;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.WhenUnset;
import dev.loam.schema.json.Canonical;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Plans one object from its configuration, with defaults filled in, and its prior state.
 *
 * <p>Terraform plans twice, first with unknowns and then without, and whatever was known the first
 * time must stay the same. So no known value here depends on whether some other value is known.
 */
public final class Planner {
  private final Set<String> configuredBefore;
  private final boolean changing;

  private Planner(Set<String> configuredBefore, boolean changing) {
    this.configuredBefore = configuredBefore;
    this.changing = changing;
  }

  /**
   * Returns the wanted arguments with every prior result carried over, which is the plan if no
   * argument has changed.
   *
   * @param configuredBefore what {@link #resettable} gave at the last apply
   */
  public static Value carry(
      Schema schema, Value wanted, Value prior, Set<String> configuredBefore) {
    return new Planner(configuredBefore, false).object(schema, wanted, prior, prior, "");
  }

  /** Returns the plan for a create or an update, in which only stable results are known. */
  public static Value change(
      Schema schema, Value wanted, Value prior, Set<String> configuredBefore) {
    return new Planner(configuredBefore, true).object(schema, wanted, prior, prior, "");
  }

  /** Returns the top-level arguments that differ in meaning, or may. */
  public static List<Attribute> changedArguments(Schema schema, Value prior, Value planned) {
    return schema.attributes().stream()
        .filter(SemanticEquality::isStoredArgument)
        .filter(
            attribute ->
                !SemanticEquality.same(
                    attribute, planned.get(attribute.name()), prior.get(attribute.name())))
        .toList();
  }

  /**
   * Names the configured server defaults that reset on removal. State alone cannot tell who set
   * them.
   */
  public static Set<String> resettable(Schema schema, Value config) {
    Set<String> places = new TreeSet<>();
    collectResettable(schema, config, "", places);
    return places;
  }

  private static void collectResettable(
      Schema schema, Value object, String place, Set<String> places) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      String here = place + "/" + attribute.name();
      if (resets(attribute) && !value.isNull()) {
        places.add(here);
      }
      if (attribute.isNested() && attribute.nested().contains(Planner::resets)) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        for (int i = 0; i < elements.size(); i++) {
          collectResettable(
              attribute.nested(), elements.get(i), here + label(attribute, elements, i), places);
        }
      }
    }
  }

  private static boolean resets(Attribute attribute) {
    return attribute.serverDefault().equals(Optional.of(WhenUnset.RESET));
  }

  /**
   * Names a nested object in a way that outlives a reordering. It is a digest, as keys may be
   * secret.
   */
  private static String label(Attribute attribute, NestedObjects elements, int index) {
    String name;
    if (Pairing.hasKey(attribute)) {
      name = Canonical.text(Pairing.key(attribute.nested(), elements.get(index)));
    } else if (attribute.nesting() == Nesting.SET) {
      name =
          Canonical.text(
              SemanticEquality.of(
                  attribute.nested(),
                  elements.get(index),
                  member -> member.serverDefault().isEmpty()));
    } else {
      name = Canonical.text(elements.path(AttributePath.ROOT, index));
    }
    return "/" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
  }

  /**
   * Plans an object. {@code partner} is what it was before, and gives it results. {@code atPath} is
   * what stood at its path, whose spelling alone Terraform lets a plan keep.
   */
  private Value object(Schema schema, Value wanted, Value partner, Value atPath, String place) {
    if (!wanted.isPresent()) {
      return wanted;
    }
    return schema.objectOf(
        attribute -> {
          Value value = wanted.get(attribute.name());
          String here = configuredBefore.isEmpty() ? "" : place + "/" + attribute.name();
          if (attribute.isWriteOnly()) {
            return Value.nullOf(attribute.type());
          }
          if (attribute.isResult() || (value.isNull() && attribute.serverDefault().isPresent())) {
            return computed(attribute, partner, here);
          }
          Value before = atPath.get(attribute.name());
          if (attribute.isNested()) {
            return nested(attribute, value, partner.get(attribute.name()), before, here);
          }
          return isSpelt(value)
                  && isSpelt(before)
                  && SemanticEquality.same(attribute, value, before)
              ? before
              : value;
        });
  }

  private static boolean isSpelt(Value value) {
    return Documents.isText(value) || (value.isPresent() && value.kind() == Type.Kind.NUMBER);
  }

  private Value computed(Attribute attribute, Value partner, String place) {
    Value before = partner.get(attribute.name());
    boolean lasts = attribute.isStable() || attribute.serverDefault().isPresent();
    boolean kept =
        partner.isPresent()
            && !configuredBefore.contains(place)
            && (!changing || (lasts && !before.isNull()));
    return kept ? before : Value.unknown(attribute.type());
  }

  private Value nested(
      Attribute attribute, Value wanted, Value partner, Value atPath, String place) {
    NestedObjects elements = NestedObjects.of(attribute, wanted);
    NestedObjects samePlace = NestedObjects.of(attribute, atPath);
    // Without a key, nothing says which object is which once the collection has changed.
    boolean traceable =
        attribute.nested().contains(Attribute::isComputed)
            && (Pairing.isAddressable(attribute) || Pairing.satisfies(attribute, wanted, partner));
    List<Value> partners =
        Pairing.partners(
            attribute,
            elements,
            NestedObjects.of(attribute, traceable ? partner : Value.nullOf(attribute.type())));
    return elements.map(
        i ->
            object(
                attribute.nested(),
                elements.get(i),
                partners.get(i),
                elements.counterpart(i, samePlace),
                configuredBefore.isEmpty() ? "" : place + label(attribute, elements, i)));
  }
}
