package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import dev.loam.api.WriteOnly;
import dev.loam.api.model.EncodedBy;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.annotation.Annotation;
import java.lang.reflect.ParameterizedType;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A member that stands for one attribute, and for its trigger if it is write-only. */
final class AttributeMember implements Member {
  private static final Constraint STAND_IN = Constraint.of("", any -> true);

  private final Structure.Slot slot;
  private final String name;
  private final boolean writeOnly;
  private final boolean keepsNull;
  private final Binding binding;
  private final Optional<Attribute> attribute;

  /** Reads a member and adds its attributes to {@code schema}, or a stand-in after a mistake. */
  AttributeMember(
      ModelReader reader,
      Structure structure,
      Structure.Slot slot,
      Annotations annotations,
      String name,
      String place,
      Schema.Builder schema) {
    this.slot = slot;
    this.name = name;
    keepsNull = structure.keepsNull() && slot.nullable();
    writeOnly =
        slot.type() instanceof ParameterizedType generic && generic.getRawType() == WriteOnly.class;
    java.lang.reflect.Type type =
        writeOnly ? ((ParameterizedType) slot.type()).getActualTypeArguments()[0] : slot.type();
    Mistakes mistakes = reader.mistakes();
    int before = mistakes.reports();
    Bindings bindings =
        new Bindings(
            writeOnly ? reader.asSecret() : reader,
            place,
            annotations.getAnnotation(EncodedBy.class));
    Optional<Binding> bound = mistakes.attempt(() -> bindings.of(type));
    binding = bound.orElseGet(() -> Scalars.of(String.class, mistakes).orElseThrow());
    if (bound.isEmpty()) {
      // Which annotations suit the member depends on the type that the author will give it.
      annotations.allow(Annotation.class);
    }
    boolean sound = mistakes.reports() == before;
    attribute =
        bound.flatMap(
            any -> {
              AttributeReader settings =
                  new AttributeReader(slot, annotations, type, binding, place, writeOnly, mistakes);
              return settings.attempt(
                  () -> {
                    Attribute.Builder builder =
                        reader.role().isResults()
                            ? settings.result(name)
                            : settings.argument(name, sound);
                    schema.add(builder);
                    if (writeOnly && !reader.role().isResults()) {
                      schema.add(settings.trigger(name));
                    }
                    return builder.build();
                  });
            });
    if (attribute.isEmpty()) {
      try {
        schema.add(Attribute.of(name, binding.type()).constraint(STAND_IN));
      } catch (IllegalArgumentException e) {
        annotations.allow(Annotation.class);
        mistakes.add(place, String.valueOf(e.getMessage()));
      }
    }
  }

  /** Returns whether an attribute only keeps the place of a member that has a mistake. */
  static boolean isStandIn(Attribute attribute) {
    return attribute.constraints().contains(STAND_IN);
  }

  static java.lang.reflect.Type unwrapOptional(java.lang.reflect.Type type) {
    return Optionals.content(type);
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
    return attribute.filter(Attribute::isRequired).isPresent();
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
      Value given =
          value.isNull() ? attribute.flatMap(Attribute::defaultValue).orElse(value) : value;
      return keepsNull && !given.isPresent() ? null : binding.decode(given, here);
    }
    WriteOnly<?> secret =
        value.isPresent()
            ? WriteOnly.of(requireNonNull(binding.decode(value, here)))
            : WriteOnly.absent();
    Value version = object.get(name + WriteOnlyValues.TRIGGER_SUFFIX);
    return version.isPresent() ? secret.withVersion(version.asNumber().longValue()) : secret;
  }
}
