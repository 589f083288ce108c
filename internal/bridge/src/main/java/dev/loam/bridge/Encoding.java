package dev.loam.bridge;

import com.google.protobuf.ByteString;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Values and instances on their way to and from a plugin. */
final class Encoding {
  private Encoding() {}

  static Value decode(Wire.DynamicValue encoded, Type type) {
    try {
      if (encoded.getMsgpack().isEmpty()) {
        return encoded.getJson().isEmpty()
            ? Value.nullOf(type)
            : StateJson.decode(Json.parse(encoded.getJson().toByteArray()), type);
      }
      return Msgpack.decode(encoded.getMsgpack().toByteArray(), type);
    } catch (IllegalArgumentException e) {
      throw new Failure(
          List.of(
              Diagnostic.of(
                  "Bug in the provider", "Its answer does not fit its schema: " + e.getMessage())),
          Failure.Effect.UNCERTAIN,
          Duration.ZERO);
    }
  }

  static Optional<Wire.ResourceIdentityData> identity(ResourceType type, Instance instance) {
    return instance.identity().isNull()
        ? Optional.empty()
        : Optional.of(
            Wire.ResourceIdentityData.newBuilder()
                .setIdentityData(Msgpack.message(instance.identity(), type.identity().type()))
                .build());
  }

  static ByteString privateData(Instance instance) {
    return ByteString.copyFrom(instance.privateData().toArray());
  }

  static Instance instance(
      ResourceType type, Value state, ByteString privateData, Wire.ResourceIdentityData identity) {
    return new Instance(
        type.name(),
        state,
        Bytes.of(privateData.toByteArray()),
        decode(identity.getIdentityData(), type.identity().type()));
  }

  /**
   * Returns a state that can be stored: with no unknown, no write-only value, and no null in place
   * of blocks.
   */
  static Value storable(Schema schema, Value state) {
    return NestedObjects.rewrite(
        schema,
        withoutUnknowns(state),
        (attribute, value) ->
            attribute.isWriteOnly() || value.isNull() ? Configs.absent(attribute) : value);
  }

  static Value withoutUnknowns(Value value) {
    if (value.isWhollyKnown() || value.isUnknown()) {
      return value.isUnknown() ? Value.nullOf(value.type()) : value;
    }
    Value plain = JsonValues.each(value, Encoding::withoutUnknowns);
    return Conversion.GIVEN.convert(plain, value.type(), AttributePath.ROOT);
  }
}
