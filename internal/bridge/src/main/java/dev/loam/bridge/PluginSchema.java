package dev.loam.bridge;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.LazyMap;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Type;
import dev.loam.wire.SchemaReader;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.lite.ProtoLiteUtils;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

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

  /** The number changes if a kept description would lack something. */
  private static final String KEPT_AS = "description1";

  /** Asks for the schemas, and leaves each type's as bytes. */
  static final MethodDescriptor<Wire.Empty, Wire.GetProviderSchema.Outline> OUTLINE =
      ProviderGrpc.getGetProviderSchemaMethod().toBuilder(
              ProviderGrpc.getGetProviderSchemaMethod().getRequestMarshaller(),
              ProtoLiteUtils.marshaller(Wire.GetProviderSchema.Outline.getDefaultInstance()))
          .build();

  static PluginSchema of(Release release) {
    try {
      Path binary = release.binary();
      Optional<Path> directory = release.directory();
      Wire.Description description =
          Wire.Description.parseFrom(
              directory.isEmpty()
                  ? ask(binary)
                  : PackageCache.OF_LAUNCHER.get(directory.get(), KEPT_AS, () -> ask(binary)));
      Wire.GetProviderSchema.Outline outline = description.getSchemas();
      SchemaReader reader = new SchemaReader(description.getProtocol());
      return new PluginSchema(
          binary,
          description.getProtocol(),
          read(release.name(), release.version(), reader, outline, description.getIdentitiesMap()),
          outline.getServerCapabilities(),
          reader.read(outline.getProviderMeta().getBlock()).type());
    } catch (IOException | IllegalArgumentException | StatusRuntimeException e) {
      throw Failure.of(
          "Cannot load a provider from " + release.file(), String.valueOf(e.getMessage()));
    }
  }

  private static byte[] ask(Path binary) throws IOException {
    try (PluginProcess process = new PluginProcess(binary, Map.of())) {
      Wire.GetProviderSchema.Outline outline =
          process.call(OUTLINE, Wire.Empty.getDefaultInstance());
      Diagnostics.check(outline.getDiagnosticsList(), new Call(), Set.of());
      return Wire.Description.newBuilder()
          .setProtocol(process.protocol())
          .setSchemas(outline)
          .putAllIdentities(identities(process))
          .build()
          .toByteArray();
    }
  }

  /** Returns the schemas in another answer of the same plugin, without identities. */
  ProviderSchema read(Wire.GetProviderSchema.Outline outline) {
    return read(schema.name(), schema.version(), new SchemaReader(protocol), outline, Map.of());
  }

  private static ProviderSchema read(
      String name,
      String version,
      SchemaReader reader,
      Wire.GetProviderSchema.Outline outline,
      Map<String, Wire.ResourceIdentitySchema> identities) {
    Map<String, ResourceType> resources =
        whenNeeded(
            outline.getResourceSchemasMap(),
            (type, described) -> {
              Wire.ResourceIdentitySchema identity =
                  identities.getOrDefault(type, Wire.ResourceIdentitySchema.getDefaultInstance());
              return new ResourceType(
                  type,
                  reader.readResource(described.getBlock()),
                  described.getVersion(),
                  SchemaReader.identity(identity),
                  identity.getVersion(),
                  VISIBLE_WITHIN,
                  state -> Plugin.USUAL_LIMIT,
                  Set.of(ResourceType.Ability.UPDATE, ResourceType.Ability.IMPORT),
                  List.of(),
                  List.of());
            });
    return new ProviderSchema(
        name,
        version,
        reader.read(outline.getProvider().getBlock()),
        resources,
        Map.of(
            Category.DATA_SOURCE,
            whenNeeded(
                outline.getDataSourceSchemasMap(),
                (type, described) -> reader.read(described.getBlock()))),
        Map.of());
  }

  private static <T> Map<String, T> whenNeeded(
      Map<String, ByteString> encoded, BiFunction<String, Wire.Schema, T> read) {
    return new LazyMap<>(
        encoded.keySet(),
        type -> {
          try {
            return read.apply(type, Wire.Schema.parseFrom(encoded.get(type)));
          } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw Failure.of(
                "Bug in the provider",
                "Its schema of " + type + " cannot be used: " + e.getMessage());
          }
        });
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
