package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import dev.loam.api.WriteOnly;
import dev.loam.api.model.DocumentRules;
import dev.loam.api.model.EncodedBy;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.ParameterizedType;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A member that stands for one attribute, and for its trigger if it is write-only. */
final class AttributeMember implements Member {
  private final Structure.Slot slot;

  private final String name;
  private final boolean writeOnly;
  private final Binding binding;
  private final Attribute attribute;

  /** Reads a member and adds its attributes to {@code schema}. */
  AttributeMember(
      ModelReader reader, Structure.Slot slot, String name, String place, Schema.Builder schema) {
    this.slot = slot;
    this.name = name;
    if (slot.annotations().isAnnotationPresent(DocumentRules.class)) {
      throw new DefinitionException(place, "@DocumentRules is for a Document; remove it");
    }
    writeOnly =
        slot.type() instanceof ParameterizedType generic && generic.getRawType() == WriteOnly.class;
    java.lang.reflect.Type type =
        writeOnly ? ((ParameterizedType) slot.type()).getActualTypeArguments()[0] : slot.type();
    binding =
        new Bindings(reader, place, slot.annotations().getAnnotation(EncodedBy.class)).of(type);
    try {
      AttributeReader settings = new AttributeReader(slot, type, binding, place, writeOnly);
      Attribute.Builder builder =
          reader.readsResults()
              ? settings.result(name, reader.atTopLevel())
              : settings.argument(name);
      attribute = builder.build();
      schema.add(builder);
      if (writeOnly) {
        schema.add(settings.trigger(name));
      }
    } catch (IllegalArgumentException e) {
      throw new DefinitionException(place, String.valueOf(e.getMessage()));
    }
  }

  static java.lang.reflect.Type unwrapOptional(java.lang.reflect.Type type) {
    return type instanceof ParameterizedType generic && generic.getRawType() == Optional.class
        ? generic.getActualTypeArguments()[0]
        : type;
  }

  /** Checks that an author's rule takes the type of what it is put on. */
  static void checkWorksOn(
      Class<?> rule, Class<?> generic, java.lang.reflect.Type type, String place) {
    java.lang.reflect.Type takes = Reflection.typeArguments(rule, generic).get(0);
    Class<?> boxed = Reflection.boxed(Reflection.raw(type));
    if (takes instanceof Class<?> plain ? !plain.isAssignableFrom(boxed) : !takes.equals(type)) {
      throw new DefinitionException(
          place,
          rule.getSimpleName()
              + " takes "
              + takes.getTypeName()
              + "; make it implement "
              + generic.getSimpleName()
              + "<"
              + (type instanceof Class ? boxed.getName() : type.getTypeName())
              + ">");
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isRequired() {
    return attribute.isRequired();
  }

  @Override
  public void encode(Object instance, AttributePath path, Map<String, Value> attributes) {
    AttributePath here = path.attribute(name);
    Object java =
        Binding.attempt(here, () -> Optional.ofNullable(slot.getter().get(instance))).orElse(null);
    if (writeOnly) {
      WriteOnly<?> secret = java == null ? WriteOnly.absent() : (WriteOnly<?>) java;
      attributes.put(name, binding.encode(secret.reveal().orElse(null), here));
      attributes.put(
          name + WriteOnlyValues.TRIGGER_SUFFIX,
          secret.version().map(Value::of).orElse(Value.nullOf(Type.NUMBER)));
    } else {
      attributes.put(name, binding.encode(java, here));
    }
  }

  @Override
  public @Nullable Object decode(Value object, AttributePath path) {
    Value value = object.get(name);
    AttributePath here = path.attribute(name);
    if (!writeOnly) {
      return binding.decode(value.isNull() ? attribute.defaultValue().orElse(value) : value, here);
    }
    WriteOnly<?> secret =
        value.isPresent()
            ? WriteOnly.of(requireNonNull(binding.decode(value, here)))
            : WriteOnly.absent();
    Value version = object.get(name + WriteOnlyValues.TRIGGER_SUFFIX);
    return version.isPresent() ? secret.withVersion(version.asNumber().longValue()) : secret;
  }
}
