package dev.loam.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.loam.engine.value.Schemas;
import dev.loam.engine.value.TypeJson;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.WhenUnset;
import dev.loam.wire.proto.Wire;

/** Reads the schemas that a provider describes. */
public final class SchemaReader {
  private final int protocol;

  /** Makes a reader for a protocol version. */
  public SchemaReader(int protocol) {
    this.protocol = protocol;
  }

  /**
   * Returns a block as a schema.
   *
   * @throws IllegalArgumentException if Terraform would refuse it too
   */
  public Schema read(Wire.Schema.Block block) {
    Schema.Builder schema = Schema.builder().description(block.getDescription());
    if (block.getDeprecated()) {
      schema.deprecated(advice(block.getDeprecationMessage()));
    }
    block.getAttributesList().forEach(field -> schema.add(attribute(field)));
    block.getBlockTypesList().forEach(nested -> schema.add(block(nested)));
    return schema.build();
  }

  /**
   * Returns a managed resource's block. The legacy SDK adds a bare optional id to each, and then
   * refuses any that is set.
   */
  public Schema readResource(Wire.Schema.Block block) {
    Schema schema = read(block);
    boolean added =
        schema
            .attribute("id")
            .filter(
                id -> id.serverDefault().isPresent() && id.description().isEmpty() && protocol == 5)
            .isPresent();
    return added ? Schemas.replacing(schema, Attribute.of("id", Type.STRING).result()) : schema;
  }

  /** Returns the schema of an identity. */
  public static Schema identity(Wire.ResourceIdentitySchema identity) {
    Schema.Builder schema = Schema.builder();
    for (Wire.ResourceIdentitySchema.IdentityAttribute part :
        identity.getIdentityAttributesList()) {
      Attribute.Builder attribute =
          Attribute.of(part.getName(), TypeJson.parse(part.getType().toStringUtf8()));
      schema.add(part.getRequiredForImport() ? attribute.required() : attribute);
    }
    return schema.build();
  }

  private Attribute.Builder attribute(Wire.Schema.Attribute field) {
    Attribute.Builder attribute;
    if (field.hasNestedType()) {
      attribute =
          Attribute.nested(
              field.getName(),
              nesting(field.getNestedType().getNesting()),
              read(
                  Wire.Schema.Block.newBuilder()
                      .addAllAttributes(field.getNestedType().getAttributesList())
                      .build()));
    } else {
      attribute = Attribute.of(field.getName(), TypeJson.parse(field.getType().toStringUtf8()));
    }
    if (field.getRequired()) {
      attribute.required();
    } else if (field.getComputed()) {
      attribute =
          field.getOptional() ? attribute.serverDefault(WhenUnset.KEEP) : attribute.result();
    }
    if (field.getSensitive()) {
      attribute.sensitive();
    }
    Wire.Schema.Protocol5Attribute moved =
        protocol == 5
            ? asProtocol5(field)
            : Wire.Schema.Protocol5Attribute.newBuilder()
                .setWriteOnly(field.getWriteOnly())
                .setDeprecationMessage(field.getDeprecationMessage())
                .build();
    if (moved.getWriteOnly()) {
      attribute.writeOnly();
    }
    if (field.getDeprecated()) {
      attribute.deprecated(advice(moved.getDeprecationMessage()));
    }
    return attribute.description(field.getDescription());
  }

  /**
   * The fields whose types differ were kept as unknown ones, so reading the bytes again finds them.
   */
  private static Wire.Schema.Protocol5Attribute asProtocol5(Wire.Schema.Attribute field) {
    try {
      return Wire.Schema.Protocol5Attribute.parseFrom(field.toByteString());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("attribute " + field.getName() + " is malformed", e);
    }
  }

  private Attribute.Builder block(Wire.Schema.NestedBlock nested) {
    Nesting nesting = nesting(nested.getNesting());
    Attribute.Builder block =
        Attribute.block(
                nested.getTypeName(),
                nesting,
                read(nested.getBlock().toBuilder().clearDeprecated().build()))
            .description(nested.getBlock().getDescription());
    if (nested.getBlock().getDeprecated()) {
      block.deprecated(advice(nested.getBlock().getDeprecationMessage()));
    }
    if ((nesting == Nesting.LIST || nesting == Nesting.SET)
        && (nested.getMinItems() > 0 || nested.getMaxItems() > 0)) {
      block.constraint(
          Constraint.size(
              (int) nested.getMinItems(),
              nested.getMaxItems() > 0 ? (int) nested.getMaxItems() : Integer.MAX_VALUE));
    }
    return nested.getMinItems() > 0 ? block.required() : block;
  }

  private static String advice(String given) {
    return given.isEmpty() ? "See the provider's documentation." : given;
  }

  private static Nesting nesting(Wire.Schema.NestingMode mode) {
    return switch (mode) {
      case SINGLE -> Nesting.SINGLE;
      case GROUP -> Nesting.GROUP;
      case LIST -> Nesting.LIST;
      case SET -> Nesting.SET;
      case MAP -> Nesting.MAP;
      default -> throw new IllegalArgumentException("a nested object has no nesting mode");
    };
  }
}
