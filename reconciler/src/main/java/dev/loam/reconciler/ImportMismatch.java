package dev.loam.reconciler;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways in which a planned change shows that an imported object is not as its user thinks. */
final class ImportMismatch {
  private ImportMismatch() {}

  /**
   * Returns the arguments by which it is another object than the configuration describes: those
   * that would replace it, and those that name it. One that is not known yet says nothing.
   */
  static List<AttributePath> contradictions(ResourceType type, Change change) {
    Stream<AttributePath> renamed =
        type.schema().attributes().stream()
            .filter(attribute -> namesTheObject(type, attribute, change.before()))
            .filter(attribute -> changes(change, attribute))
            .map(attribute -> AttributePath.of(attribute.name()));
    return Stream.concat(change.replacedBy().stream(), renamed)
        .filter(
            path ->
                type.schema()
                    .attribute(PathText.attribute(path))
                    .filter(attribute -> !attribute.isResult())
                    .isPresent())
        .filter(path -> PathText.at(change.after(), path).isWhollyKnown())
        .distinct()
        .toList();
  }

  /**
   * Returns the names that an update would change, where the server chooses the id. They are then
   * the only sign of a wrong id, and no proof of one. An object's name is its {@code name} if that
   * is configured, and otherwise any of its required strings.
   */
  static List<AttributePath> otherNames(ResourceType type, Change update, Value config) {
    if (saysWhichObject(type, update.before(), config)) {
      return List.of();
    }
    boolean named = config.get("name").isPresent();
    return type.schema().attributes().stream()
        .filter(
            attribute -> named ? attribute.name().equals("name") : ObjectIds.mayBeAName(attribute))
        .filter(attribute -> !isZero(update.before().get(attribute.name())))
        .filter(attribute -> update.after().get(attribute.name()).isWhollyKnown())
        .filter(attribute -> changes(update, attribute))
        .map(attribute -> AttributePath.of(attribute.name()))
        .toList();
  }

  private static boolean saysWhichObject(ResourceType type, Value state, Value config) {
    return ObjectIds.key(type, type.absent().identity(), config).isPresent()
        || type.schema().attributes().stream().anyMatch(attribute -> isTheId(attribute, state));
  }

  private static boolean changes(Change change, Attribute attribute) {
    return !SemanticEquality.same(
        attribute, change.before().get(attribute.name()), change.after().get(attribute.name()));
  }

  private static boolean namesTheObject(ResourceType type, Attribute attribute, Value state) {
    return isTheId(attribute, state)
        || (state.get(attribute.name()).isPresent()
            && type.identity().attribute(attribute.name()).isPresent());
  }

  private static boolean isTheId(Attribute attribute, Value state) {
    Value value = state.get(attribute.name());
    return attribute.isRequired() && value.isPresent() && value.equals(state.get("id"));
  }

  /** Returns what an update would reset although the configuration does not mention it. */
  static List<AttributePath> resets(Change update, Value config) {
    List<AttributePath> found = new ArrayList<>();
    collect(update.schema(), update.before(), update.after(), config, AttributePath.ROOT, found);
    return found;
  }

  private static void collect(
      Schema schema,
      Value before,
      Value after,
      Value config,
      AttributePath path,
      List<AttributePath> found) {
    for (Attribute attribute : schema.attributes()) {
      Value from = before.get(attribute.name());
      Value to = after.get(attribute.name());
      Value configured = config.get(attribute.name());
      AttributePath here = path.attribute(attribute.name());
      if (attribute.isResult()
          || from.isNull()
          || to.isUnknown()
          || SemanticEquality.same(attribute, from, to)) {
        continue;
      }
      if (configured.isNull() || (attribute.isBlock() && isZero(configured))) {
        // Terraform's legacy SDK reads a zero value wherever nothing is set.
        if (!isZero(from) || !isZero(to)) {
          found.add(here);
        }
      } else if (attribute.isNested() && attribute.nesting() != Nesting.SET) {
        NestedObjects olds = NestedObjects.of(attribute, from);
        for (int i = 0; i < olds.size(); i++) {
          Value wanted = olds.counterpart(i, NestedObjects.of(attribute, configured));
          if (wanted.isNull()) {
            found.add(olds.path(here, i));
          } else {
            collect(
                attribute.nested(),
                olds.get(i),
                olds.counterpart(i, NestedObjects.of(attribute, to)),
                wanted,
                olds.path(here, i),
                found);
          }
        }
      } else if (attribute.isNested()) {
        if (to.hasElements() && to.elements().size() < from.elements().size()) {
          found.add(here);
        }
      } else if (!attribute.isJson()) {
        collectKeys(from, to, here, found);
      }
    }
  }

  private static void collectKeys(
      Value from, Value to, AttributePath path, List<AttributePath> found) {
    if (from.hasEntries() && to.hasEntries()) {
      from.entries()
          .forEach(
              (key, entry) -> {
                if (entry.isPresent() && !to.entries().containsKey(key)) {
                  found.add(path.key(key));
                } else {
                  collectKeys(entry, to.get(key), path.key(key), found);
                }
              });
    }
  }

  private static boolean isZero(Value value) {
    return value.isNull()
        || List.of(Value.of(""), Value.of(0), Value.of(false)).contains(value)
        || (value.hasElements() && value.elements().isEmpty())
        || (value.hasEntries() && value.entries().isEmpty());
  }
}
