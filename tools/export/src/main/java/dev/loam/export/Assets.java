package dev.loam.export;

import dev.loam.api.Asset;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.NestedObjects;
import dev.loam.export.shape.Shapes;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes planned objects in the shape of Cloud Asset Inventory. */
record Assets(Shapes shapes, List<String> outerAncestors, Consumer<String> warn) {
  private static final String PROJECTS = "projects/";

  Value of(PlannedObject wanted) {
    Optional<Schema> schema =
        wanted.source().map(source -> source.schema().resource(wanted.type()).schema());
    Value state = schema.map(known -> Masks.bySchema(known, wanted.state())).orElse(wanted.state());
    Set<String> removed = new TreeSet<>();
    Set<String> unknown = new TreeSet<>();
    Value plain = Masks.removeSecrets(state, AttributePath.ROOT, removed);
    if (shapes.types().contains(wanted.type())) {
      return shaped(wanted, state, removed);
    }
    if (wanted.type().startsWith("google_")) {
      warn.accept(
          wanted.type()
              + " has no shape, so no policy for Cloud Asset Inventory matches it. Add one with"
              + " --shapes.");
    } else if (schema.isEmpty()) {
      warn.accept(
          "No provider that was given has " + wanted.type() + ", so its data is as in the plan.");
    }
    Optional<Asset> request =
        schema.flatMap(known -> request(wanted, known, state, !removed.isEmpty()));
    Value data =
        request
            .map(asset -> Masks.removeSecrets(asset.data(), AttributePath.ROOT, new HashSet<>()))
            .orElseGet(() -> Masks.markUnknowns(plain, AttributePath.ROOT, unknown));
    List<String> ancestors =
        Stream.of(
                request.map(Asset::ancestors).orElse(List.of()), wanted.ancestors(), outerAncestors)
            .flatMap(List::stream)
            .toList();
    return new JsonObject()
        .put(
            "name",
            request.flatMap(Asset::name).orElse("//" + wanted.provider() + "/" + wanted.address()))
        .put(
            "asset_type",
            request.flatMap(Asset::type).orElse(wanted.provider() + "/" + wanted.type()))
        .put("ancestors", ancestors)
        .put(
            "resource",
            new JsonObject()
                .put("parent", ancestors.stream().findFirst().orElse(null))
                .put("data", JsonValues.withoutNulls(data)))
        .put(
            "loam",
            Map.of(
                "address",
                wanted.address(),
                "type",
                wanted.type(),
                "shape",
                request.isPresent() ? "api" : "schema",
                "unknown",
                unknown,
                "sensitive",
                removed))
        .build();
  }

  private Value shaped(PlannedObject wanted, Value state, Set<String> removed) {
    Map<String, String> defaults = new HashMap<>();
    outerAncestors.stream()
        .filter(name -> name.startsWith(PROJECTS))
        .findFirst()
        .ifPresent(name -> defaults.put("project", name.substring(PROJECTS.length())));
    for (String name : List.of("project", "region", "zone")) {
      Value setting = wanted.settings().get(name);
      if (Documents.isText(setting) && !setting.asString().contains(Redactor.MASK)) {
        defaults.put(name, setting.asString());
      } else if (!setting.isNull()
          && defaults.containsKey(name)
          && !Documents.isText(state.get(name))) {
        warn.accept(
            "The "
                + name
                + " of provider "
                + wanted.provider()
                + " is not known here, so the one of --ancestor is used.");
      }
    }
    Shapes.Shaped asset =
        shapes.place(wanted.type(), wanted.address(), state, wanted.written(), defaults, warn);
    return new JsonObject()
        .put("name", asset.name())
        .put("asset_type", asset.assetType())
        .put(
            "ancestors",
            Stream.concat(
                    asset.project().map(PROJECTS::concat).stream(),
                    outerAncestors.stream().filter(name -> !name.startsWith(PROJECTS)))
                .toList())
        .put("resource", asset.resource())
        .put(
            "loam",
            Map.of(
                "address",
                wanted.address(),
                "type",
                wanted.type(),
                "shape",
                "api",
                "unknown",
                asset.unknown(),
                "unplaced",
                asset.unplaced(),
                "sensitive",
                removed))
        .build();
  }

  /**
   * Asks the provider for its request, if every argument is known and the masks fit where they
   * stand.
   */
  private Optional<Asset> request(
      PlannedObject wanted, Schema schema, Value state, boolean masked) {
    if (!wanted
        .source()
        .orElseThrow()
        .schema()
        .resource(wanted.type())
        .can(ResourceType.Ability.EXPORT)) {
      return Optional.empty();
    }
    try {
      Map<String, Value> given = new HashMap<>(state.entries());
      schema.attributes().stream()
          .filter(
              attribute ->
                  attribute.isSensitive()
                      && (Documents.isDocument(attribute) || attribute.type().isCollection()))
          .forEach(secrets -> given.remove(secrets.name()));
      Value typed = Configs.conform(schema, Value.object(given));
      Value settled =
          NestedObjects.rewrite(
              schema,
              typed,
              (attribute, value) ->
                  attribute.serverDefault().isPresent() && value.isUnknown()
                      ? Value.nullOf(attribute.type())
                      : value);
      Value arguments =
          NestedObjects.without(
              schema,
              schema.objectOf(
                  attribute ->
                      (wanted.unset().test(attribute.name()) ? settled : typed)
                          .get(attribute.name())),
              Attribute::isResult);
      return arguments.isWhollyKnown()
          ? wanted.source().orElseThrow().export(new Request(wanted.type(), arguments))
          : Optional.empty();
    } catch (Failure e) {
      if (masked) {
        warn.accept(
            "The data of "
                + wanted.address()
                + " follows its schema, since no request can be built without its secrets. "
                + e.getMessage());
        return Optional.empty();
      }
      throw Failure.of("Cannot export " + wanted.address(), e.getMessage());
    }
  }
}
