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

  static Wire.SchemaReply schema(ProviderSchema provider) {
    Wire.SchemaReply.Builder reply =
        Wire.SchemaReply.newBuilder()
            .setProvider(SchemaWriter.INPUT_ONLY.write(provider.settings(), 0))
            .setAbilities(
                Wire.ServerAbilities.newBuilder()
                    .setPlanDestroy(true)
                    .setSchemaCallOptional(true)
                    .setMoveState(true)
                    .setGenerateConfig(true))
            .putAllFunctions(functions(provider));
    provider
        .resources()
        .forEach(
            (name, type) ->
                reply.putResources(
                    name, SchemaWriter.WITH_RESULTS.write(type.schema(), type.version())));
    provider
        .all(Category.DATA_SOURCE)
        .forEach(
            (name, schema) ->
                reply.putDataSources(name, SchemaWriter.WITH_RESULTS.write(schema, 0)));
    provider
        .all(Category.EPHEMERAL)
        .forEach(
            (name, schema) ->
                reply.putEphemerals(name, SchemaWriter.WITH_RESULTS.write(schema, 0)));
    provider
        .all(Category.LIST)
        .forEach((name, schema) -> reply.putLists(name, SchemaWriter.INPUT_ONLY.write(schema, 0)));
    provider
        .all(Category.ACTION)
        .forEach(
            (name, schema) ->
                reply.putActions(
                    name,
                    Wire.ActionSchema.newBuilder()
                        .setSchema(SchemaWriter.INPUT_ONLY.write(schema, 0))
                        .build()));
    return reply.build();
  }

  static Wire.IdentitySchemasReply identities(ProviderSchema provider) {
    Wire.IdentitySchemasReply.Builder reply = Wire.IdentitySchemasReply.newBuilder();
    provider.resources().values().stream()
        .filter(ResourceType::hasIdentity)
        .forEach(
            type ->
                reply.putSchemas(
                    type.name(), SchemaWriter.identity(type.identity(), type.identityVersion())));
    return reply.build();
  }

  static Map<String, Wire.Signature> functions(ProviderSchema provider) {
    Map<String, Wire.Signature> signatures = new TreeMap<>();
    provider.functions().forEach((name, function) -> signatures.put(name, signature(function)));
    return signatures;
  }

  private static Wire.Signature signature(FunctionType function) {
    Wire.Signature.Builder signature =
        Wire.Signature.newBuilder()
            .setResult(
                Wire.Signature.Result.newBuilder().setType(SchemaWriter.type(function.result())))
            .setSummary(function.description().lines().findFirst().orElse(""))
            .setDescription(function.description())
            .setDescriptionKind(Wire.TextKind.MARKDOWN)
            .setDeprecation(function.deprecation().orElse(""));
    List<Attribute> parameters = function.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Attribute attribute = parameters.get(i);
      Wire.Signature.Parameter.Builder parameter =
          Wire.Signature.Parameter.newBuilder()
              .setName(attribute.name())
              .setDescription(attribute.description())
              .setDescriptionKind(Wire.TextKind.MARKDOWN);
      if (function.variadic() && i == parameters.size() - 1) {
        signature.setVariadic(parameter.setType(SchemaWriter.type(attribute.type().element())));
      } else {
        signature.addParameters(
            parameter
                .setType(SchemaWriter.type(attribute.type()))
                .setNullable(!attribute.isRequired()));
      }
    }
    return signature.build();
  }
}
