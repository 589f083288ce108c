package dev.loam.k8s.kind;

import static dev.loam.k8s.kind.OpenApi.schemaOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The CustomResourceDefinition of each kind. */
public final class Crds {
  /**
   * The annotation that says which type a CRD was made from, so that another's is never
   * overwritten.
   */
  public static final String SOURCE_ANNOTATION = "loam.dev/source";

  private static final String REDUCED_ANNOTATION = "loam.dev/reduced";

  /** By default etcd takes 1.5 MiB in one request, and the API server adds to what it is given. */
  private static final int MAX_BYTES = 1 << 20;

  /**
   * More than this could never fit, since each is written three times. Some schemas have hundreds
   * of thousands.
   */
  private static final int MAX_ATTRIBUTES = 20_000;

  private Crds() {}

  /** Returns what {@link #SOURCE_ANNOTATION} says for a kind. */
  public static String source(Kind kind) {
    return kind.isResource() ? kind.source() : kind.provider().name();
  }

  /**
   * Returns a kind's CRD. One that etcd could not store gives up its descriptions, and then its
   * deepest fields.
   */
  public static Value definition(Kind kind) {
    int whole = depth(kind.schema());
    int depth = whole;
    while (depth > 1 && count(kind.schema(), depth) > MAX_ATTRIBUTES) {
      depth--;
    }
    for (boolean describes = depth == whole; ; describes = false) {
      String reduction =
          describes
              ? ""
              : "Its schema is too large for a CRD, so descriptions are left out"
                  + (depth == whole
                      ? "."
                      : ", and fields more than "
                          + depth
                          + " levels deep are checked only by the controller.");
      Value crd = definition(kind, new OpenApi(OpenApi.Use.ARGUMENTS, describes, depth), reduction);
      if (Json.print(crd).getBytes(UTF_8).length <= MAX_BYTES || (!describes && depth == 1)) {
        return crd;
      }
      depth -= describes ? 0 : 1;
    }
  }

  /** Returns how a CRD was made smaller, if it was. */
  public static Optional<String> reduction(Value crd) {
    return Optional.of(crd.get("metadata").get("annotations").get(REDUCED_ANNOTATION))
        .filter(Value::isPresent)
        .map(Value::asString);
  }

  private static int depth(Schema schema) {
    return 1
        + schema.attributes().stream()
            .filter(Attribute::isNested)
            .mapToInt(attribute -> depth(attribute.nested()))
            .max()
            .orElse(0);
  }

  private static long count(Schema schema, int depth) {
    return schema.attributes().stream()
        .mapToLong(
            attribute ->
                1 + (attribute.isNested() && depth > 1 ? count(attribute.nested(), depth - 1) : 0))
        .sum();
  }

  private static Value definition(Kind kind, OpenApi api, String reduction) {
    Map<String, Object> properties =
        new TreeMap<>(
            Map.of(
                "apiVersion",
                schemaOf("string", ""),
                "kind",
                schemaOf("string", ""),
                "metadata",
                schemaOf("object", "")));
    JsonObject version =
        new JsonObject().put("name", Kind.VERSION).put("served", true).put("storage", true);
    if (kind.isResource()) {
      properties.putAll(
          Map.of("spec", SpecSchema.of(kind, api), "status", status(kind.schema(), api)));
      version
          .put("subresources", Map.of("status", Map.of()))
          .put("additionalPrinterColumns", columns(kind.schema()));
      kind.schema().deprecation().ifPresent(advice -> version.put("deprecated", true));
    } else {
      properties.put("spec", SpecSchema.ofConfig(kind, api));
    }
    String description =
        kind.isResource()
            ? kind.schema().description()
            : "Settings of provider " + kind.provider().name() + ".";
    version.put(
        "schema",
        Map.of(
            "openAPIV3Schema",
            schemaOf(
                "object",
                description,
                "properties",
                properties,
                "required",
                kind.isResource() ? List.of("spec") : List.of())));
    List<String> categories =
        kind.isResource() && !kind.isData()
            ? List.of("loam", "managed", kind.provider().name())
            : List.of("loam");
    return new JsonObject()
        .put("apiVersion", "apiextensions.k8s.io/v1")
        .put("kind", "CustomResourceDefinition")
        .put(
            "metadata",
            Map.of(
                "name",
                kind.crdName(),
                "annotations",
                reduction.isEmpty()
                    ? Map.of(SOURCE_ANNOTATION, source(kind))
                    : Map.of(SOURCE_ANNOTATION, source(kind), REDUCED_ANNOTATION, reduction)))
        .put(
            "spec",
            Map.of(
                "group",
                kind.group(),
                "scope",
                kind.isNamespaced() ? "Namespaced" : "Cluster",
                "versions",
                List.of(version),
                "names",
                Map.of(
                    "kind",
                    kind.name(),
                    "listKind",
                    kind.name() + "List",
                    "singular",
                    kind.singular(),
                    "plural",
                    kind.plural(),
                    "categories",
                    categories)))
        .build();
  }

  private static Map<String, Object> status(Schema schema, OpenApi api) {
    Map<String, Object> text = schemaOf("string", "");
    Map<String, Object> generation =
        schemaOf("integer", "The generation of the spec that this is about.", "format", "int64");
    Map<String, Object> condition =
        schemaOf(
            "object",
            "",
            "required",
            List.of("type", "status"),
            "properties",
            Map.of(
                "type",
                text,
                "status",
                text,
                "reason",
                text,
                "message",
                text,
                "lastTransitionTime",
                schemaOf("string", "", "format", "date-time"),
                "observedGeneration",
                generation));
    return schemaOf(
        "object",
        "What is observed.",
        // kstatus takes an object with no status at all to be current.
        "default",
        Map.of("observedGeneration", -1),
        "properties",
        Map.of(
            "connectionSecret",
            schemaOf("string", "The name of the connection Secret that was last written."),
            "atProvider",
            api.forUse(OpenApi.Use.STATUS)
                .object(
                    schema,
                    "The external object's arguments and results, without the sensitive ones."),
            "exactNumbers",
            SpecSchema.exact("atProvider"),
            "omitted",
            schemaOf(
                "array",
                "The fields of atProvider that are too large to show, or have a value from a"
                    + " Secret.",
                "items",
                text),
            "observedGeneration",
            generation,
            "conditions",
            schemaOf(
                "array",
                "Ready says whether the external object is usable, and Synced whether the last pass"
                    + " worked. Reconciling or Stalled is there until it matches the spec.",
                "items",
                condition,
                "x-kubernetes-list-type",
                "map",
                "x-kubernetes-list-map-keys",
                List.of("type")),
            "pendingChange",
            schemaOf(
                "object",
                "What waits for approval. Set the annotation loam.dev/approve to its token.",
                "properties",
                Map.of(
                    "action", text, "token", text, "diff", schemaOf("array", "", "items", text)))));
  }

  private static List<Map<String, Object>> columns(Schema schema) {
    List<Map<String, Object>> columns = new ArrayList<>();
    for (String condition : List.of("Synced", "Ready")) {
      columns.add(
          Map.of(
              "name",
              condition,
              "type",
              "string",
              "jsonPath",
              ".status.conditions[?(@.type=='" + condition + "')].status"));
    }
    if (schema.attribute("id").filter(id -> id.type().equals(Type.STRING)).isPresent()) {
      columns.add(Map.of("name", "Id", "type", "string", "jsonPath", ".status.atProvider.id"));
    }
    columns.add(
        Map.of(
            "name",
            "Message",
            "type",
            "string",
            "priority",
            1,
            "jsonPath",
            ".status.conditions[?(@.type=='Synced')].message"));
    columns.add(Map.of("name", "Age", "type", "date", "jsonPath", ".metadata.creationTimestamp"));
    return columns;
  }
}
