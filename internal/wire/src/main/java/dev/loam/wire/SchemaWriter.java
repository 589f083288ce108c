package dev.loam.wire;

import com.google.protobuf.ByteString;
import dev.loam.engine.value.Schemas;
import dev.loam.engine.value.TypeJson;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.wire.proto.Wire;

/** Describes schemas to Terraform. */
public enum SchemaWriter {
  /** For a type that returns values, whose attributes may be computed. */
  WITH_RESULTS,
  /** For settings, queries and actions, which only take values. */
  INPUT_ONLY;

  /** Returns a schema as a block. */
  public Wire.Schema write(Schema schema, long version) {
    return Wire.Schema.newBuilder().setVersion(version).setBlock(block(schema)).build();
  }

  /** Returns the schema of an identity. */
  public static Wire.ResourceIdentitySchema identity(Schema schema, long version) {
    Wire.ResourceIdentitySchema.Builder identity =
        Wire.ResourceIdentitySchema.newBuilder().setVersion(version);
    for (Attribute part : schema.attributes()) {
      identity.addIdentityAttributes(
          Wire.ResourceIdentitySchema.IdentityAttribute.newBuilder()
              .setName(part.name())
              .setType(type(part.type()))
              .setRequiredForImport(part.isRequired())
              .setOptionalForImport(!part.isRequired())
              .setDescription(part.description()));
    }
    return identity.build();
  }

  /** Returns a type as the protocol carries it. */
  public static ByteString type(Type type) {
    return ByteString.copyFromUtf8(TypeJson.print(type));
  }

  private Wire.Schema.Block.Builder block(Schema schema) {
    Wire.Schema.Block.Builder block =
        Wire.Schema.Block.newBuilder()
            .setDescription(schema.description())
            .setDescriptionKind(Wire.StringKind.MARKDOWN);
    schema
        .deprecation()
        .ifPresent(advice -> block.setDeprecated(true).setDeprecationMessage(advice));
    for (Attribute attribute : schema.attributes()) {
      if (attribute.isBlock()) {
        block.addBlockTypes(nestedBlock(attribute));
      } else {
        block.addAttributes(field(attribute, false));
      }
    }
    return block;
  }

  private Wire.Schema.NestedBlock.Builder nestedBlock(Attribute attribute) {
    Wire.Schema.Block.Builder inner =
        block(attribute.nested()).setDescription(attribute.description());
    attribute
        .deprecation()
        .ifPresent(advice -> inner.setDeprecated(true).setDeprecationMessage(advice));
    Wire.Schema.NestedBlock.Builder block =
        Wire.Schema.NestedBlock.newBuilder()
            .setTypeName(attribute.name())
            .setBlock(inner)
            .setNesting(nesting(attribute));
    if (attribute.isRequired()
        && attribute.nesting() != Nesting.MAP
        && attribute.nesting() != Nesting.GROUP) {
      block.setMinItems(1).setMaxItems(attribute.nesting() == Nesting.SINGLE ? 1 : 0);
    }
    return block;
  }

  private Wire.Schema.Attribute.Builder field(Attribute attribute, boolean insideResult) {
    boolean result = insideResult || attribute.isResult();
    // Terraform cannot see the environment, so the provider checks such an attribute itself.
    boolean required = !result && Schemas.mustBeWritten(attribute);
    Wire.Schema.Attribute.Builder field =
        Wire.Schema.Attribute.newBuilder()
            .setName(attribute.name())
            .setDescription(attribute.description())
            .setDescriptionKind(Wire.StringKind.MARKDOWN)
            .setRequired(required)
            .setOptional(!required && !result)
            .setComputed(result || (this == WITH_RESULTS && attribute.isComputed()))
            .setSensitive(attribute.isSensitive())
            .setWriteOnly(attribute.isWriteOnly());
    attribute
        .deprecation()
        .ifPresent(advice -> field.setDeprecated(true).setDeprecationMessage(advice));
    if (!attribute.isNested()) {
      return field.setType(type(attribute.type()));
    }
    Wire.Schema.Object.Builder nested =
        Wire.Schema.Object.newBuilder().setNesting(nesting(attribute));
    attribute.nested().attributes().forEach(member -> nested.addAttributes(field(member, result)));
    return field.setNestedType(nested);
  }

  private static Wire.Schema.NestingMode nesting(Attribute attribute) {
    return switch (attribute.nesting()) {
      case SINGLE -> Wire.Schema.NestingMode.SINGLE;
      case GROUP -> Wire.Schema.NestingMode.GROUP;
      case LIST -> Wire.Schema.NestingMode.LIST;
      case SET -> Wire.Schema.NestingMode.SET;
      case MAP -> Wire.Schema.NestingMode.MAP;
    };
  }
}
