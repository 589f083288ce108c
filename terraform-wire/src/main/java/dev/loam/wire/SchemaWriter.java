package dev.loam.wire;

import com.google.protobuf.ByteString;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.internal.Schemas;
import dev.loam.schema.internal.TypeJson;
import dev.loam.wire.proto.Wire;

/** Describes schemas to Terraform. */
public enum SchemaWriter {
  /** For a type that returns values, whose attributes may be computed. */
  WITH_RESULTS,
  /** For settings, queries and actions, which only take values. */
  INPUT_ONLY;

  /** Returns a schema as a block. */
  public Wire.VersionedBlock write(Schema schema, long version) {
    return Wire.VersionedBlock.newBuilder().setVersion(version).setBlock(block(schema)).build();
  }

  /** Returns the schema of an identity. */
  public static Wire.IdentitySchema identity(Schema schema, long version) {
    Wire.IdentitySchema.Builder identity = Wire.IdentitySchema.newBuilder().setVersion(version);
    for (Attribute part : schema.attributes()) {
      identity.addParts(
          Wire.IdentitySchema.Part.newBuilder()
              .setName(part.name())
              .setType(type(part.type()))
              .setRequired(part.isRequired())
              .setOptional(!part.isRequired())
              .setDescription(part.description()));
    }
    return identity.build();
  }

  /** Returns a type as the protocol carries it. */
  public static ByteString type(Type type) {
    return ByteString.copyFromUtf8(TypeJson.print(type));
  }

  private Wire.Block.Builder block(Schema schema) {
    Wire.Block.Builder block =
        Wire.Block.newBuilder()
            .setDescription(schema.description())
            .setDescriptionKind(Wire.TextKind.MARKDOWN);
    schema.deprecation().ifPresent(advice -> block.setDeprecated(true).setDeprecation(advice));
    for (Attribute attribute : schema.attributes()) {
      if (attribute.isBlock()) {
        block.addBlocks(nestedBlock(attribute));
      } else {
        block.addAttributes(field(attribute, false));
      }
    }
    return block;
  }

  private Wire.NestedBlock.Builder nestedBlock(Attribute attribute) {
    Wire.Block.Builder inner = block(attribute.nested()).setDescription(attribute.description());
    attribute.deprecation().ifPresent(advice -> inner.setDeprecated(true).setDeprecation(advice));
    Wire.NestedBlock.Builder block =
        Wire.NestedBlock.newBuilder()
            .setName(attribute.name())
            .setBlock(inner)
            .setNesting(nesting(attribute));
    if (attribute.isRequired()
        && attribute.nesting() != Nesting.MAP
        && attribute.nesting() != Nesting.GROUP) {
      block.setMinItems(1).setMaxItems(attribute.nesting() == Nesting.SINGLE ? 1 : 0);
    }
    return block;
  }

  private Wire.Field.Builder field(Attribute attribute, boolean insideResult) {
    boolean result = insideResult || attribute.isResult();
    // Terraform cannot see the environment, so the provider checks such an attribute itself.
    boolean required = !result && Schemas.mustBeWritten(attribute);
    Wire.Field.Builder field =
        Wire.Field.newBuilder()
            .setName(attribute.name())
            .setDescription(attribute.description())
            .setDescriptionKind(Wire.TextKind.MARKDOWN)
            .setRequired(required)
            .setOptional(!required && !result)
            .setComputed(result || (this == WITH_RESULTS && attribute.isComputed()))
            .setSensitive(attribute.isSensitive())
            .setWriteOnly(attribute.isWriteOnly());
    attribute.deprecation().ifPresent(advice -> field.setDeprecated(true).setDeprecation(advice));
    if (!attribute.isNested()) {
      return field.setType(type(attribute.type()));
    }
    Wire.NestedFields.Builder nested =
        Wire.NestedFields.newBuilder().setNesting(nesting(attribute));
    attribute.nested().attributes().forEach(member -> nested.addAttributes(field(member, result)));
    return field.setNested(nested);
  }

  private static Wire.NestingMode nesting(Attribute attribute) {
    return switch (attribute.nesting()) {
      case SINGLE -> Wire.NestingMode.SINGLE;
      case GROUP -> Wire.NestingMode.GROUP;
      case LIST -> Wire.NestingMode.LIST;
      case SET -> Wire.NestingMode.SET;
      case MAP -> Wire.NestingMode.MAP;
    };
  }
}
