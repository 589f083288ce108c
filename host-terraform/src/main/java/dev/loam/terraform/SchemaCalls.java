package dev.loam.terraform;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Attribute;
import dev.loam.wire.SchemaWriter;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Answers the calls that ask what a provider offers. */
final class SchemaCalls {
  private SchemaCalls() {}

  static Wire.GetProviderSchema.Response schema(ProviderSchema provider) {
    Wire.GetProviderSchema.Response.Builder response =
        Wire.GetProviderSchema.Response.newBuilder()
            .setProvider(SchemaWriter.INPUT_ONLY.write(provider.settings(), 0))
            .setServerCapabilities(
                Wire.ServerCapabilities.newBuilder()
                    .setPlanDestroy(true)
                    .setGetProviderSchemaOptional(true)
                    .setMoveResourceState(true)
                    .setGenerateResourceConfig(true))
            .putAllFunctions(functions(provider));
    provider
        .resources()
        .forEach(
            (name, type) ->
                response.putResourceSchemas(
                    name, SchemaWriter.WITH_RESULTS.write(type.schema(), type.version())));
    provider
        .all(Category.DATA_SOURCE)
        .forEach(
            (name, schema) ->
                response.putDataSourceSchemas(name, SchemaWriter.WITH_RESULTS.write(schema, 0)));
    provider
        .all(Category.EPHEMERAL)
        .forEach(
            (name, schema) ->
                response.putEphemeralResourceSchemas(
                    name, SchemaWriter.WITH_RESULTS.write(schema, 0)));
    provider
        .all(Category.LIST)
        .forEach(
            (name, schema) ->
                response.putListResourceSchemas(name, SchemaWriter.INPUT_ONLY.write(schema, 0)));
    provider
        .all(Category.ACTION)
        .forEach(
            (name, schema) ->
                response.putActionSchemas(
                    name,
                    Wire.ActionSchema.newBuilder()
                        .setSchema(SchemaWriter.INPUT_ONLY.write(schema, 0))
                        .build()));
    return response.build();
  }

  static Wire.GetResourceIdentitySchemas.Response identities(ProviderSchema provider) {
    Wire.GetResourceIdentitySchemas.Response.Builder response =
        Wire.GetResourceIdentitySchemas.Response.newBuilder();
    provider.resources().values().stream()
        .filter(ResourceType::hasIdentity)
        .forEach(
            type ->
                response.putIdentitySchemas(
                    type.name(), SchemaWriter.identity(type.identity(), type.identityVersion())));
    return response.build();
  }

  static Map<String, Wire.Function> functions(ProviderSchema provider) {
    Map<String, Wire.Function> signatures = new TreeMap<>();
    provider.functions().forEach((name, function) -> signatures.put(name, signature(function)));
    return signatures;
  }

  private static Wire.Function signature(FunctionType function) {
    Wire.Function.Builder signature =
        Wire.Function.newBuilder()
            .setReturn(
                Wire.Function.Return.newBuilder().setType(SchemaWriter.type(function.result())))
            .setSummary(function.description().lines().findFirst().orElse(""))
            .setDescription(function.description())
            .setDescriptionKind(Wire.StringKind.MARKDOWN)
            .setDeprecationMessage(function.deprecation().orElse(""));
    List<Attribute> parameters = function.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Attribute attribute = parameters.get(i);
      Wire.Function.Parameter.Builder parameter =
          Wire.Function.Parameter.newBuilder()
              .setName(attribute.name())
              .setDescription(attribute.description())
              .setDescriptionKind(Wire.StringKind.MARKDOWN);
      if (function.variadic() && i == parameters.size() - 1) {
        signature.setVariadicParameter(
            parameter.setType(SchemaWriter.type(attribute.type().element())));
      } else {
        signature.addParameters(
            parameter
                .setType(SchemaWriter.type(attribute.type()))
                .setAllowNullValue(!attribute.isRequired()));
      }
    }
    return signature.build();
  }
}
