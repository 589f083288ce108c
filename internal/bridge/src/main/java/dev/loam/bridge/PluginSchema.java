package dev.loam.bridge;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.wire.SchemaReader;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a plugin says about itself.
 *
 * @param meta the type of what modules may tell the provider, which is always sent as null
 */
record PluginSchema(
    Path binary,
    int protocol,
    ProviderSchema schema,
    Wire.ServerCapabilities capabilities,
    Type meta) {
  /** A plugin cannot say how long its new objects take to appear. */
  private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(30);

  static PluginSchema of(Release release) {
    try {
      Path binary = release.binary();
      try (PluginProcess process = new PluginProcess(binary, Map.of())) {
        Wire.GetProviderSchema.Response response =
            process.call(
                ProviderGrpc.getGetProviderSchemaMethod(), Wire.Empty.getDefaultInstance());
        Diagnostics.check(response.getDiagnosticsList(), new Call(), Set.of());
        SchemaReader reader = new SchemaReader(process.protocol());
        Map<String, Wire.ResourceIdentitySchema> identities = identities(process);
        Map<String, ResourceType> resources = new TreeMap<>();
        response
            .getResourceSchemasMap()
            .forEach(
                (type, block) -> {
                  Wire.ResourceIdentitySchema identity =
                      identities.getOrDefault(
                          type, Wire.ResourceIdentitySchema.getDefaultInstance());
                  resources.put(
                      type,
                      new ResourceType(
                          type,
                          reader.readResource(block.getBlock()),
                          block.getVersion(),
                          SchemaReader.identity(identity),
                          identity.getVersion(),
                          VISIBLE_WITHIN,
                          state -> Plugin.USUAL_LIMIT,
                          Set.of(ResourceType.Ability.UPDATE, ResourceType.Ability.IMPORT),
                          List.of(),
                          List.of()));
                });
        Map<String, Schema> data = new TreeMap<>();
        response
            .getDataSourceSchemasMap()
            .forEach((type, block) -> data.put(type, reader.read(block.getBlock())));
        ProviderSchema schema =
            new ProviderSchema(
                release.name(),
                release.version(),
                reader.read(response.getProvider().getBlock()),
                resources,
                Map.of(Category.DATA_SOURCE, data),
                Map.of());
        return new PluginSchema(
            binary,
            process.protocol(),
            schema,
            response.getServerCapabilities(),
            reader.read(response.getProviderMeta().getBlock()).type());
      }
    } catch (IOException | IllegalArgumentException | StatusRuntimeException e) {
      throw Failure.of(
          "Cannot load a provider from " + release.file(), String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, Wire.ResourceIdentitySchema> identities(PluginProcess process) {
    try {
      return process
          .call(ProviderGrpc.getGetResourceIdentitySchemasMethod(), Wire.Empty.getDefaultInstance())
          .getIdentitySchemasMap();
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == io.grpc.Status.Code.UNIMPLEMENTED) {
        return Map.of();
      }
      throw e;
    }
  }
}
