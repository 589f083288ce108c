package dev.loam.k8s.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.tfstate.StateSecrets;
import dev.loam.reconciler.tfstate.StoredArguments;
import dev.loam.reconciler.tfstate.TerraformState;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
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
import java.util.stream.IntStream;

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
  private final StateSecrets stateSecrets;
  private final Map<String, Lifecycle> started = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  private AdoptingManifests(
      List<TerraformState.Entry> entries, List<Kind> all, Optional<String> namespace) {
    this.namespace = namespace;
    kinds =
        all.stream()
            .filter(kind -> kind.isResource() && !kind.isData())
            .collect(
                Collectors.toMap(kind -> kind.provider().name() + " " + kind.type(), kind -> kind));
    stateSecrets = new StateSecrets(entries, this::type);
  }

  /** Makes them. No provider is configured. */
  public static AdoptingManifests of(
      List<TerraformState.Entry> entries, List<Kind> kinds, Optional<String> namespace) {
    AdoptingManifests manifests = new AdoptingManifests(entries, kinds, namespace);
    try {
      entries.forEach(entry -> manifests.new Draft(entry).add());
    } finally {
      manifests.started.values().forEach(Lifecycle::close);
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

  private ResourceType type(TerraformState.Entry entry) {
    return kind(entry).provider().schema().resource(entry.type());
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
      type = type(entry);
      secretName = unused(objectName(entry.flatAddress()), names);
      names.add(secretName);
    }

    void add() {
      Value arguments =
          StoredArguments.of(
              started.computeIfAbsent(
                  kind.provider().name(), any -> kind.provider().start(Map.of())),
              type,
              entry.object());
      Map<String, String> exact = new TreeMap<>();
      Value fields = Numbers.setAside(fields(type.schema(), arguments, "", ""), exact);
      JsonObject spec =
          new JsonObject()
              .put("forProvider", fields)
              .put("exactNumbers", exact.isEmpty() ? null : exact)
              .put("references", references.isEmpty() ? null : references);
      if (!kind.provider().schema().settings().attributes().isEmpty()) {
        String config = entry.alias().isEmpty() ? "default" : objectName(entry.alias());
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
                                      stateSecrets.isSecret(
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

    /**
     * Returns arguments as fields, with a reference for each secret.
     *
     * @param path where they are, as one of the {@link SecretPaths}
     * @param to where they are under forProvider
     */
    private Value fields(Schema schema, Value object, String path, String to) {
      Map<String, Value> fields = new HashMap<>();
      for (Attribute attribute : schema.attributes()) {
        Value value = object.get(attribute.name());
        String field = Names.camelCase(attribute.name());
        String here = SecretPaths.child(path, attribute.name());
        if (value.isNull()) {
          continue;
        }
        if (Sensitivity.isSecret(attribute)) {
          String text = attribute.type().equals(Type.STRING) ? value.asString() : Json.print(value);
          fields.put(
              field + Fields.SECRET_SUFFIX,
              Value.fromJava(Map.of("name", secretName, "key", keep(field, text))));
        } else if (attribute.isNested() && NestedObjects.isSingle(attribute)) {
          fields.put(field, fields(attribute.nested(), value, here, SecretPaths.child(to, field)));
        } else if (attribute.isNested()) {
          fields.put(
              field,
              parts(
                  value,
                  here,
                  SecretPaths.child(to, field),
                  (part, inner, under) -> fields(attribute.nested(), part, inner, under)));
        } else {
          fields.put(
              field, plain(value, attribute.type(), here, SecretPaths.child(to, field), false));
        }
      }
      return Value.object(fields);
    }

    /**
     * A secret in an argument that is not sensitive leaves a blank, which its reference fills in.
     */
    private Value plain(Value value, Type of, String path, String to, boolean insideSecret) {
      boolean isSecret = insideSecret || stateSecrets.isSecret(entry.sensitive(), path, value);
      if (of.kind() == Type.Kind.OBJECT && value.hasEntries()) {
        Map<String, Value> fields = new HashMap<>();
        value
            .entries()
            .forEach(
                (name, part) ->
                    fields.put(
                        Names.camelCase(name),
                        plain(
                            part,
                            of.attributes().getOrDefault(name, Type.DYNAMIC),
                            SecretPaths.child(path, name),
                            SecretPaths.child(to, Names.camelCase(name)),
                            isSecret)));
        return JsonValues.withoutNulls(Value.object(fields));
      }
      if (value.hasEntries() || value.hasElements()) {
        return parts(
            value,
            path,
            to,
            (part, inner, under) ->
                plain(
                    part, of.isCollection() ? of.element() : Type.DYNAMIC, inner, under, isSecret));
      }
      if (!isSecret || value.isNull()) {
        return value;
      }
      references.add(
          Map.of(
              "to",
              to,
              "from",
              Map.of(
                  "apiVersion",
                  "v1",
                  "kind",
                  "Secret",
                  "name",
                  secretName,
                  "field",
                  keep(to, JsonValues.bare(value)))));
      return Documents.isText(value) ? Value.of("") : Value.nullOf(Type.DYNAMIC);
    }

    private Value parts(Value whole, String path, String to, Part rewrite) {
      if (whole.hasElements()) {
        return Value.tuple(
            IntStream.range(0, whole.elements().size())
                .mapToObj(i -> rewrite.of(whole.elements().get(i), path, to + "[" + i + "]"))
                .toList());
      }
      Map<String, Value> entries = new TreeMap<>(whole.entries());
      entries.replaceAll(
          (key, part) ->
              rewrite.of(
                  part,
                  SecretPaths.child(path, key),
                  to + (key.contains("\"") ? "['" + key + "']" : "[\"" + key + "\"]")));
      return Value.object(entries);
    }

    private String keep(String place, String text) {
      String key = unused(objectName(place), secret.keySet());
      secret.put(key, text);
      return key;
    }
  }

  private interface Part {
    Value of(Value part, String path, String to);
  }
}
