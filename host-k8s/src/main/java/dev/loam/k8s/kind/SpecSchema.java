package dev.loam.k8s.kind;

import static dev.loam.k8s.kind.OpenApi.schemaOf;

import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.Schemas;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The OpenAPI schema of each kind's spec. */
final class SpecSchema {
  private static final Set<String> CEL_RESERVED =
      Set.of(
          "true",
          "false",
          "null",
          "in",
          "as",
          "break",
          "const",
          "continue",
          "else",
          "for",
          "function",
          "if",
          "import",
          "let",
          "loop",
          "package",
          "namespace",
          "return",
          "var",
          "void",
          "while");

  private SpecSchema() {}

  static Map<String, Object> of(Kind kind, OpenApi api) {
    Schema schema = kind.schema();
    Map<String, Object> from =
        schemaOf(
            "object",
            "Another object in this namespace, which must be Ready, or a Secret.",
            "required",
            List.of("kind", "name", "field"),
            "properties",
            Map.of(
                "apiVersion",
                schemaOf(
                    "string",
                    "Its API version, if it belongs to another provider. It is v1 for a Secret."),
                "kind",
                schemaOf("string", "Its kind."),
                "name",
                schemaOf("string", "Its name."),
                "field",
                schemaOf(
                    "string",
                    "A path under its status.atProvider, such as id, or a Secret's key.")));
    Map<String, Object> reference =
        schemaOf(
            "object",
            "",
            "required",
            List.of("to", "from"),
            "properties",
            Map.of(
                "to",
                schemaOf(
                    "string",
                    "A path under forProvider, such as rules[0].target.",
                    "maxLength",
                    256),
                "from",
                from));
    Map<String, Object> properties = new TreeMap<>();
    Map<String, Object> arguments =
        new LinkedHashMap<>(api.object(schema, "The arguments, which are enforced on every poll."));
    // Server-side apply leaves a null where the last argument is removed.
    arguments.put("nullable", true);
    properties.put("forProvider", arguments);
    properties.put(
        "initProvider",
        api.object(schema, "Arguments that count only when the object is created."));
    properties.put(
        "references",
        schemaOf(
            "array",
            "Arguments that are taken from other objects.",
            "items",
            reference,
            "maxItems",
            128));
    properties.put("exactNumbers", exact("forProvider"));
    properties.put(
        "providerConfigRef",
        schemaOf(
            "object",
            "The provider's settings. The default is the ClusterProviderConfig named default.",
            "required",
            List.of("kind", "name"),
            "properties",
            Map.of(
                "kind",
                schemaOf("string", "Its kind.", "enum", List.of(Kind.CONFIG, Kind.CLUSTER_CONFIG)),
                "name",
                schemaOf("string", "Its name."))));
    properties.put(
        "managementPolicies",
        schemaOf(
            "array",
            "What the controller may do. The default is everything; without Delete the external"
                + " object is orphaned.",
            "maxItems",
            6,
            "items",
            schemaOf(
                "string",
                "",
                "maxLength",
                16,
                "enum",
                List.of("*", "Observe", "Create", "Update", "Delete", "LateInitialize"))));
    properties.put(
        "replacementPolicy",
        schemaOf(
            "string",
            "What to do when a change needs a new external object. The default is Never.",
            "enum",
            List.of("Never", "DeleteFirst", "CreateFirst")));
    properties.put(
        "approvalPolicy",
        schemaOf(
            "string",
            "With Manual, each create, update, replacement and deletion waits in"
                + " status.pendingChange for approval. The default is Automatic.",
            "enum",
            List.of("Automatic", "Manual")));
    properties.put(
        "adoptionPolicy",
        schemaOf(
            "string",
            "With IfExists, an external object that exists and matches is adopted, and else one is"
                + " created. The default is Explicit, under which only loam.dev/external-name"
                + " adopts.",
            "enum",
            List.of("Explicit", "IfExists")));
    // A field that the schema lacks is dropped in silence for some clients, and the external object
    // would then be destroyed.
    properties.put(
        "deletionPolicy",
        schemaOf(
            "string",
            "Not supported. Use managementPolicies.",
            "x-kubernetes-validations",
            List.of(
                Map.of(
                    "rule",
                    "false",
                    "message",
                    "is not supported. To orphan the external object, leave Delete out of"
                        + " spec.managementPolicies"))));
    properties.put(
        "preventDestroy", schemaOf("boolean", "Refuse to delete or replace the external object."));
    properties.put(
        "replaceOnDrift",
        schemaOf(
            "boolean",
            "The external object is safe to make again, so drift replaces it with no approval, if"
                + " replacementPolicy allows. The default is the provider config's."));
    properties.put(
        "writeConnectionSecretToRef",
        schemaOf(
            "object",
            "A Secret in this namespace for applications to connect with.",
            "required",
            List.of("name"),
            "properties",
            Map.of(
                "name",
                schemaOf("string", "Its name."),
                "keys",
                schemaOf(
                    "object",
                    "The text of each key, in which ${{ atProvider.NAME }}, ${{ forProvider.NAME }}"
                        + " and ${{ settings.NAME }} are filled in. The default is the sensitive"
                        + " results, or the sensitive arguments of a kind that has none.",
                    "additionalProperties",
                    schemaOf("string", "")))));
    if (kind.isData()) {
      properties
          .keySet()
          .retainAll(
              Set.of(
                  "forProvider",
                  "references",
                  "exactNumbers",
                  "providerConfigRef",
                  "writeConnectionSecretToRef"));
    }
    List<Map<String, String>> rules =
        schema.attributes().stream()
            .filter(
                attribute ->
                    Schemas.mustBeWritten(attribute)
                        && WriteOnlyValues.triggeredBy(schema, attribute).isEmpty()
                        && Character.isLetter(attribute.name().charAt(0)))
            .map(attribute -> requiredRule(attribute, kind.isData()))
            .toList();
    return schemaOf(
        "object", "What is wanted.", "properties", properties, "x-kubernetes-validations", rules);
  }

  /**
   * A required argument can come from several places, and an object that is only observed needs
   * none.
   */
  private static Map<String, String> requiredRule(Attribute attribute, boolean isData) {
    String field = Fields.name(attribute);
    String identifier = CEL_RESERVED.contains(field) ? "__" + field + "__" : field;
    // CEL cannot see a field that has no type.
    String given =
        attribute.type().hasDynamic() && !attribute.isNested()
            ? "true"
            : "(has(self.forProvider) && has(self.forProvider."
                + identifier
                + "))"
                + (isData
                    ? ""
                    : " || (has(self.initProvider) && has(self.initProvider." + identifier + "))");
    return Map.of(
        "message",
        "spec.forProvider." + field + " is required",
        "rule",
        given
            + " || has(self.exactNumbers)"
            + " || (has(self.references) && self.references.exists(r, r.to.startsWith('"
            + Names.camelCase(attribute.name())
            + "')))"
            + (isData
                ? ""
                : " || (has(self.managementPolicies) && !self.managementPolicies.exists(p, p in"
                    + " ['*', 'Create', 'Update']))"));
  }

  static Map<String, Object> exact(String under) {
    return schemaOf(
        "object",
        "Values with numbers that Kubernetes cannot hold exactly, as JSON text by their path under "
            + under
            + ".",
        "additionalProperties",
        schemaOf("string", ""));
  }

  static Map<String, Object> ofConfig(Kind kind, OpenApi api) {
    Map<String, Object> properties =
        new TreeMap<>(
            Map.of(
                "settings",
                (kind.isNamespaced() ? api : api.forUse(OpenApi.Use.CLUSTER_ARGUMENTS))
                    .object(kind.schema(), "The provider's settings.")));
    properties.put(
        "replaceOnDrift",
        schemaOf("boolean", "The default of spec.replaceOnDrift for the objects that use this."));
    if (!kind.isNamespaced()) {
      properties.put(
          "allowedNamespaces",
          schemaOf(
              "array",
              "The only namespaces whose objects may use this, or * for all. If it is left out all"
                  + " may, unless the provider acts with the controller's own powers.",
              "items",
              schemaOf("string", "")));
      properties.put(
          "sharedSettings",
          schemaOf(
              "array",
              "The settings that objects may put into their connection Secrets, besides those that"
                  + " identify the target. A sensitive one is never shared.",
              "items",
              schemaOf("string", "")));
    }
    return schemaOf("object", "", "properties", properties);
  }
}
