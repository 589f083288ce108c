package dev.loam.reconciler;

import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds the values that a new version of a provider has taken out of a configuration. Kubernetes
 * drops a field that the new CRD lacks, which would otherwise look like an edit that removes it.
 */
final class DroppedArguments {
  private final PassContext pass;
  private final Schema schema;
  private final Value object;
  private final Optional<Map<String, String>> applied;

  DroppedArguments(PassContext pass, ReadResult read) {
    this.pass = pass;
    schema = pass.type.schema();
    object = read.seen().state();
    applied = read.stored().flatMap(StoredObject::applied);
  }

  /** Returns each path that a plan would reset for that reason, with a sentence about it. */
  Map<AttributePath, String> in(Value planned, Value config) {
    List<AttributePath> resets = new ArrayList<>();
    collect(schema, object, planned, config, AttributePath.ROOT, resets);
    return resets.stream()
        .filter(path -> path.steps().size() > 1 || !isRemovedByUser(PathText.attribute(path)))
        .collect(Collectors.toMap(path -> path, this::explain, (first, same) -> first));
  }

  /**
   * The user removed an argument if the last apply had it under this name, or if the schema has
   * lost none that the last apply had.
   */
  private boolean isRemovedByUser(String name) {
    return applied.filter(last -> last.containsKey(name) || formerNames().isEmpty()).isPresent();
  }

  private List<String> formerNames() {
    return applied.orElse(Map.of()).keySet().stream()
        // The digests of triggers and of write-only values have a space in their names.
        .filter(name -> !name.contains(" ") && schema.attribute(name).isEmpty())
        .sorted()
        .toList();
  }

  private String explain(AttributePath path) {
    String version = "Version " + pass.lifecycle.schema().version();
    Value value = PathText.at(object, path);
    return formerNames().stream()
        .filter(
            former ->
                Digests.ofArguments(pass.record().digestKey(), Value.object(Map.of(former, value)))
                    .containsValue(applied.orElseThrow().get(former)))
        .map(former -> pass.host.nameOf(AttributePath.of(former)))
        .map(former -> version + " has renamed " + former + " to " + pass.host.nameOf(path) + ".")
        .findFirst()
        .orElse(version + " may have renamed a field to " + pass.host.nameOf(path) + ".");
  }

  /** Finds what a plan resets although the configuration does not mention it. */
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
      if (configured.isNull() || (attribute.isBlock() && JsonValues.isZero(configured))) {
        // Terraform's legacy SDK reads a zero value wherever nothing is set.
        if (!JsonValues.isZero(from) || !JsonValues.isZero(to)) {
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
}
