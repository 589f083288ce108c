package dev.loam.packager;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What users can rely on in a schema, as JSON. Descriptions are left out, so that it changes only
 * when that does.
 */
final class SchemaContract {
  private SchemaContract() {}

  static Value of(ProviderSchema provider) {
    JsonObject types = new JsonObject();
    for (Category category : Category.values()) {
      provider
          .all(category)
          .forEach(
              (name, schema) -> {
                JsonObject type =
                    new JsonObject()
                        .put("attributes", attributes(schema, false))
                        .put(
                            "constraints",
                            ConstraintContract.of(schema.constraints(), schema.type()));
                if (category == Category.RESOURCE) {
                  ResourceType resource = provider.resource(name);
                  type.put("version", resource.version())
                      .put("import id", importId(resource).orElse(null))
                      .put("updates", resource.can(ResourceType.Ability.UPDATE))
                      .put(
                          "identity",
                          resource.hasIdentity() ? resource.identity().type().toString() : null);
                }
                types.put(category.label() + " " + name, type);
              });
    }
    provider
        .functions()
        .forEach(
            (name, function) ->
                types.put(
                    "function " + name,
                    Map.of(
                        "attributes",
                        Map.of(),
                        "parameters",
                        function.parameters().stream()
                            .map(parameter -> Map.of("constraints", constraints(parameter)))
                            .toList(),
                        "signature",
                        function.parameters().stream()
                                .map(parameter -> parameter.type().toString())
                                .collect(joining(", ", "(", function.variadic() ? "...) " : ") "))
                            + function.result())));
    return types.build();
  }

  /** Returns the form of a type's import id, such as {@code zone/name}, if it can be imported. */
  static Optional<String> importId(ResourceType resource) {
    return resource.can(ResourceType.Ability.IMPORT)
        ? Optional.of(resource.identity().description())
        : Optional.empty();
  }

  private static Value constraints(Attribute attribute) {
    List<Constraint> all = new ArrayList<>(attribute.constraints());
    if (attribute.isNested()) {
      all.addAll(attribute.nested().constraints());
    }
    return ConstraintContract.of(all, attribute.type());
  }

  private static JsonObject attributes(Schema schema, boolean insideResult) {
    JsonObject attributes = new JsonObject();
    for (Attribute attribute : schema.attributes()) {
      boolean observed = insideResult || attribute.isResult();
      attributes.put(
          attribute.name(),
          new JsonObject()
              .put(
                  "type",
                  attribute.isNested()
                      ? attribute.nesting().name().toLowerCase(Locale.ROOT) + " of objects"
                      : attribute.type().toString())
              .put(
                  "attributes",
                  attribute.isNested() ? attributes(attribute.nested(), observed) : null)
              .put(
                  "use",
                  attribute.isResult()
                      ? "result"
                      : attribute.isRequired() ? "required" : "optional")
              .put(
                  "default",
                  attribute
                      .defaultValue()
                      .filter(fixed -> !Sensitivity.holdsSecret(attribute))
                      // A path that identifies the target means something else on each machine.
                      .map(
                          fixed ->
                              (attribute.identifiesTarget()
                                      ? fixed
                                      : SemanticEquality.of(attribute, fixed))
                                  .toString())
                      .orElse(null))
              .put("constraints", observed ? null : constraints(attribute))
              .put("block", attribute.isBlock() ? true : null)
              .put(
                  "secret",
                  attribute.isWriteOnly()
                      ? "write-only"
                      : attribute.isSensitive() ? "sensitive" : null)
              .put(
                  "replaces",
                  attribute.alwaysReplaces()
                      ? "always"
                      : attribute.replaceRule().isPresent() ? "sometimes" : null));
    }
    return attributes;
  }
}
