package dev.loam.k8s.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.ManifestFields;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.tfstate.StateArguments;
import dev.loam.reconciler.tfstate.TerraformState;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that adopt those of a Terraform state, and the Secrets that they refer to. */
public final class AdoptingManifests {
  /** These have no secret in them. */
  public final List<Value> objects = new ArrayList<>();

  /** There is one for each object that needs one. */
  public final List<Value> secrets = new ArrayList<>();

  /** These are the provider configs that the objects name. */
  public final Set<String> configs = new TreeSet<>();

  private final Map<String, Kind> kinds;
  private final Optional<String> namespace;
  private final StateArguments stored;

  private final Set<String> names = new HashSet<>();
  private final Map<List<String>, String> configNames = new HashMap<>();

  private AdoptingManifests(
      List<TerraformState.Entry> entries, List<Kind> all, Optional<String> namespace) {
    this.namespace = namespace;
    kinds =
        all.stream()
            .filter(kind -> kind.isResource() && !kind.isData())
            .collect(
                Collectors.toMap(kind -> kind.provider().name() + " " + kind.type(), kind -> kind));
    stored = new StateArguments(entries, entry -> kind(entry).provider());
  }

  /** Makes them. No provider is configured. */
  public static AdoptingManifests of(
      List<TerraformState.Entry> entries, List<Kind> kinds, Optional<String> namespace) {
    AdoptingManifests manifests = new AdoptingManifests(entries, kinds, namespace);
    try (manifests.stored) {
      entries.forEach(entry -> manifests.new Draft(entry).add());
    }
    return manifests;
  }

  private Kind kind(TerraformState.Entry entry) {
    Kind kind = kinds.get(entry.provider() + " " + entry.type());
    if (kind == null || entry.object().tainted()) {
      throw Failure.of(
          "Cannot adopt " + entry.address(),
          kind == null
              ? "Its type is not among those of --providers and --kinds."
              : "It is tainted. Replace or untaint it with Terraform first.");
    }
    return kind;
  }

  /** Returns a name that Kubernetes takes. */
  private static String objectName(String text) {
    String name = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.substring(0, Math.min(name.length(), 150)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "object" : name;
  }

  private static String unused(String wanted, Set<String> taken) {
    String free = wanted;
    for (int i = 2; taken.contains(free); i++) {
      free = wanted + "-" + i;
    }
    return free;
  }

  private JsonObject object(
      String apiVersion, String kind, String name, Map<String, String> annotations) {
    return new JsonObject()
        .put("apiVersion", apiVersion)
        .put("kind", kind)
        .put(
            "metadata",
            new JsonObject()
                .put("name", name)
                .put("namespace", namespace.orElse(null))
                .put("annotations", annotations.isEmpty() ? null : annotations));
  }

  private final class Draft {
    private final TerraformState.Entry entry;
    private final Kind kind;
    private final ResourceType type;
    private final String secretName;
    private final Map<String, String> secret = new TreeMap<>();
    private final List<Object> references = new ArrayList<>();

    Draft(TerraformState.Entry entry) {
      this.entry = entry;
      kind = kind(entry);
      type = stored.type(entry);
      secretName = unused(objectName(entry.flatAddress()), names);
      names.add(secretName);
    }

    void add() {
      Value written = ManifestFields.of(type.schema(), stored.of(entry), secretName, this::keep);
      Map<String, String> exact = new TreeMap<>();
      Value fields =
          Numbers.setAside(
              StateArguments.replace(StateArguments.Place.ROOT, written, this::hidden), exact);
      JsonObject spec =
          new JsonObject()
              .put("forProvider", fields)
              .put("exactNumbers", exact.isEmpty() ? null : exact)
              .put("references", references.isEmpty() ? null : references)
              .put("preventDestroy", entry.needsProtection(type) ? true : null)
              .put(
                  "managementPolicies",
                  entry.skipDestroy() ? List.of("Observe", "Create", "Update") : null)
              .put("replacementPolicy", entry.createBeforeDestroy() ? "CreateFirst" : null);
      if (!kind.provider().schema().settings().attributes().isEmpty()) {
        String config =
            configNames.computeIfAbsent(
                List.of(kind.group(), entry.alias()),
                any -> {
                  // Two aliases that differ only in what a name cannot have are still two systems.
                  return entry.alias().isEmpty()
                      ? "default"
                      : unused(
                          objectName(entry.alias()),
                          Stream.concat(
                                  Stream.of("default"),
                                  configNames.entrySet().stream()
                                      .filter(each -> each.getKey().get(0).equals(kind.group()))
                                      .map(Map.Entry::getValue))
                              .collect(Collectors.toSet()));
                });
        spec.put("providerConfigRef", Map.of("kind", Kind.CONFIG, "name", config));
        configs.add(Kind.CONFIG + "." + kind.group() + "/" + config);
      }
      String name =
          unused(
              kind + "/" + objectName(entry.flatAddress().substring(entry.type().length())), names);
      names.add(name);
      objects.add(
          object(
                  kind.group() + "/" + Kind.VERSION,
                  kind.name(),
                  name.substring(name.indexOf('/') + 1),
                  adoption())
              .put("spec", spec)
              .build());
      if (!secret.isEmpty()) {
        secret.replaceAll((key, text) -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        secrets.add(object("v1", "Secret", secretName, Map.of()).put("data", secret).build());
      }
    }

    /**
     * An import by identity needs no Secret, but cannot bring back private data or a generated
     * secret, and not every type has one.
     */
    private Map<String, String> adoption() {
      StoredObject object = entry.object();
      Optional<Value> identity =
          object.privateData().equals(Bytes.EMPTY)
                  && object.version() == type.version()
                  && !Fields.hasSecretResults(type.schema())
              ? ObjectIds.identityOf(
                      type, StateJson.decode(Json.parse(object.state()), type.schema()))
                  .filter(
                      parts ->
                          parts.entries().entrySet().stream()
                              .noneMatch(
                                  part ->
                                      stored.isSecret(
                                          entry.sensitive(), part.getKey(), part.getValue())))
              : Optional.empty();
      if (identity.isPresent()) {
        return Map.of(
            Annotations.EXTERNAL_NAME, Json.print(JsonValues.withoutNulls(identity.get())));
      }
      secret.put(
          Annotations.TERRAFORM_STATE_KEY,
          new JsonObject()
              .put("schema_version", object.version())
              .put("attributes", Json.parse(object.state()))
              .put("private", Base64.getEncoder().encodeToString(object.privateData().toArray()))
              .toString());
      return Map.of(Annotations.TERRAFORM_STATE, secretName);
    }

    /** A secret in an argument that is not sensitive leaves blanks, which references fill in. */
    private Optional<Value> hidden(StateArguments.Place place, Value value) {
      return Optional.of(value)
          .filter(
              any ->
                  !place.text().isEmpty()
                      && stored.isSecret(
                          entry.sensitive(),
                          FieldPaths.asSecretPath(type.schema(), place.text()),
                          value))
          .map(whole -> StateArguments.replace(place, whole, this::blank));
    }

    private Optional<Value> blank(StateArguments.Place place, Value value) {
      if (value.isNull() || value.hasEntries() || value.hasElements()) {
        return Optional.empty();
      }
      String key = keep(place.text(), JsonValues.bare(value));
      references.add(
          Map.of(
              "to",
              place.text(),
              "from",
              Map.of("apiVersion", "v1", "kind", "Secret", "name", secretName, "field", key)));
      return Optional.of(Documents.isText(value) ? Value.of("") : Value.nullOf(Type.DYNAMIC));
    }

    private String keep(String place, String text) {
      String key = unused(objectName(place), secret.keySet());
      secret.put(key, text);
      return key;
    }
  }
}
