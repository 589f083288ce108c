package dev.loam.export;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.value.Sensitivity;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Spec;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the objects of Loam's kinds in Kubernetes manifests. */
final class ManifestInput {
  private ManifestInput() {}

  /** Returns the managed resources, or empty if the documents are something else. */
  static Optional<List<PlannedObject>> read(
      Map<SourceLocation, Value> documents,
      Map<String, ProviderSource> sources,
      String suffix,
      Consumer<String> warn) {
    if (documents.values().stream()
        .noneMatch(document -> document.hasEntries() && document.get("apiVersion").isPresent())) {
      return Optional.empty();
    }
    List<PlannedObject> wanted = new ArrayList<>();
    documents.forEach(
        (place, document) -> {
          try {
            (document.get("items").hasElements()
                    ? document.get("items").elements()
                    : List.of(document))
                .stream()
                    .filter(Value::isPresent)
                    .forEach(object -> read(object, sources, suffix, warn).ifPresent(wanted::add));
          } catch (Failure e) {
            throw place.mistake(e.errors().stream().map(Fields::describe).collect(joining("\n")));
          } catch (IllegalStateException e) {
            throw place.mistake(
                "it is not a Kubernetes object with an apiVersion, a kind and a name, or its spec"
                    + " is misshapen");
          }
        });
    return Optional.of(wanted);
  }

  private static Optional<PlannedObject> read(
      Value object, Map<String, ProviderSource> sources, String suffix, Consumer<String> warn) {
    String group = object.get("apiVersion").asString().split("/", 2)[0];
    String name = object.get("kind").asString();
    if (!group.endsWith("." + suffix)
        || name.equals(Kind.CONFIG)
        || name.equals(Kind.CLUSTER_CONFIG)) {
      if (object.get("spec").hasEntries() && object.get("spec").get("forProvider").isPresent()) {
        warn.accept(
            name
                + " in "
                + group
                + " is left out, since its group does not end in "
                + suffix
                + ".");
      }
      return Optional.empty();
    }
    String provider = group.substring(0, group.length() - suffix.length() - 1);
    ProviderSource source = sources.get(provider);
    if (source == null) {
      throw Failure.of(
          "Unknown provider " + provider, "It is not among those given with --providers.");
    }
    Kind kind = Kind.of(List.of(source), suffix, List.of(name)).get(0);
    if (kind.isData()) {
      return Optional.empty();
    }
    Value spec = object.get("spec");
    Map<String, Value> references = new LinkedHashMap<>();
    if (spec.get("references").hasElements()) {
      spec.get("references")
          .elements()
          .forEach(
              reference ->
                  references.put(reference.get("to").asString(), Value.unknown(Type.DYNAMIC)));
    }
    Value config =
        Spec.of(
                kind.schema(),
                spec,
                references,
                (attribute, reference) -> Value.unknown(attribute.type()))
            .config();
    // An object that may neither create nor update need not have its required arguments.
    Value after =
        (Spec.allows(spec, "Create") || Spec.allows(spec, "Update"))
            ? OfflineCheck.run(source, kind.type(), config, new Call())
            : Defaults.foresee(kind.schema(), config);
    Value metadata = object.get("metadata");
    Optional<String> namespace =
        Optional.of(metadata.get("namespace")).filter(Value::isPresent).map(ManifestInput::text);
    String address =
        namespace.map(text -> text + "/").orElse("")
            + kind.type()
            + "."
            + text(metadata.get("name"));
    return Optional.of(
        new PlannedObject(
            address,
            provider,
            kind.type(),
            Optional.of(source),
            after,
            attribute -> config.get(attribute).isWhollyKnown(),
            attribute -> !config.get(attribute).isNull(),
            Value.nullOf(Type.DYNAMIC),
            namespace.map(text -> "namespaces/" + text).stream().toList(),
            PlannedObject.created(
                kind.type(),
                address,
                namespace.map(Value::of).orElse(Value.unknown(Type.STRING)),
                after,
                attribute ->
                    kind.schema()
                        .attribute(attribute)
                        .filter(Sensitivity::holdsSecret)
                        .isPresent())));
  }

  private static String text(Value name) {
    return name.kind() == Type.Kind.NUMBER ? name.toString() : name.asString();
  }
}
