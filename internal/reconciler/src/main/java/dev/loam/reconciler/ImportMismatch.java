package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.plan.UnseenArguments;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.change.Change;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.List;
import java.util.stream.Stream;

/** The ways in which a planned change shows that an imported object is not as its user thinks. */
final class ImportMismatch {
  private ImportMismatch() {}

  /**
   * Returns the arguments which show that the wrong object was imported: those that would replace
   * it, and those that name it. One that is not known yet says nothing.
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
   * Returns the arguments that an update changes. Those that the API cannot report do not count:
   * write-only values, and the ones that an import leaves null although they may be set.
   */
  static List<AttributePath> differences(PassContext pass, Change update, Instance imported) {
    Value after = update.withoutVersions(update.after());
    List<AttributePath> changed =
        differences(update.schema(), update.withoutVersions(update.before()), after);
    PlannedChange asIfReplacing = new PlannedChange(imported.withState(update.after()), changed);
    return UnseenArguments.assume(pass.lifecycle, imported, asIfReplacing, pass.call)
        .map(
            assumed -> differences(update.schema(), update.withoutVersions(assumed.state()), after))
        .orElse(changed);
  }

  private static List<AttributePath> differences(Schema schema, Value before, Value after) {
    return schema.attributes().stream()
        .filter(
            attribute -> {
              Value from = before.get(attribute.name());
              Value to = after.get(attribute.name());
              // Terraform's legacy SDK reads a zero value wherever nothing is set.
              boolean unset = to.isNull() && JsonValues.isZero(from);
              // A read would have given the default, or the real value, if the API reported it.
              boolean unseen = from.isNull() && attribute.defaultValue().isPresent();
              return !attribute.isResult()
                  && !to.isUnknown()
                  && !unset
                  && !unseen
                  && !SemanticEquality.same(attribute, from, to);
            })
        .map(attribute -> AttributePath.of(attribute.name()))
        .toList();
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
}
