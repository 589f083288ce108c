package dev.loam.bridge;

import com.google.protobuf.ByteString;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Values and instances on their way to and from a plugin. */
final class Encoding {
  private Encoding() {}

  /** A null is sent as a value too, because the legacy SDK does not check for a missing one. */
  static Wire.Encoded encode(Value value, Type type) {
    return Wire.Encoded.newBuilder()
        .setMsgpack(ByteString.copyFrom(Msgpack.encode(value, type)))
        .build();
  }

  static Value decode(Wire.Encoded encoded, Type type) {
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
              Diagnostic.error(
                  "Bug in the provider",
                  "Its answer does not fit its schema: " + e.getMessage(),
                  AttributePath.ROOT)),
          Failure.Effect.UNCERTAIN,
          Duration.ZERO);
    }
  }

  static Optional<Wire.IdentityData> identity(ResourceType type, Instance instance) {
    return instance.identity().isNull()
        ? Optional.empty()
        : Optional.of(
            Wire.IdentityData.newBuilder()
                .setValue(encode(instance.identity(), type.identity().type()))
                .build());
  }

  static ByteString privateData(Instance instance) {
    return ByteString.copyFrom(instance.privateData().toArray());
  }

  static Instance instance(
      ResourceType type, Value state, ByteString privateData, Wire.IdentityData identity) {
    return new Instance(
        type.name(),
        state,
        Bytes.of(privateData.toByteArray()),
        decode(identity.getValue(), type.identity().type()));
  }

  /**
   * Returns a state that can be stored: with no unknown, no write-only value, and no null in place
   * of blocks.
   */
  static Value storable(Schema schema, Value state) {
    return Elements.rewrite(
        schema,
        withoutUnknowns(state),
        (attribute, value) ->
            attribute.isWriteOnly() || value.isNull() ? Configs.absent(attribute) : value);
  }

  static Value withoutUnknowns(Value value) {
    if (value.isWhollyKnown() || value.isUnknown()) {
      return value.isUnknown() ? Value.nullOf(value.type()) : value;
    }
    Value plain =
        value.hasElements()
            ? Value.tuple(value.elements().stream().map(Encoding::withoutUnknowns).toList())
            : Value.object(
                value.entries().entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            Map.Entry::getKey, entry -> withoutUnknowns(entry.getValue()))));
    return Conversion.GIVEN.convert(plain, value.type(), AttributePath.ROOT);
  }
}
