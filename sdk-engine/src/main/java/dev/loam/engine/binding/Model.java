package dev.loam.engine.binding;

import dev.loam.api.PlanRule;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model class's schema, with the conversions between its instances and values. */
public final class Model {
  private final Class<?> type;
  private final Schema schema;
  private final List<String> names;
  private final List<PlanRule<Object, Object, Object>> rules;
  private final Binding.Encoder encoder;
  private final Binding.Decoder decoder;

  Model(
      Class<?> type,
      Schema schema,
      List<String> names,
      List<PlanRule<Object, Object, Object>> rules,
      Binding.Encoder encoder,
      Binding.Decoder decoder) {
    this.type = type;
    this.schema = schema;
    this.names = names;
    this.rules = rules;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /**
   * Reads a model of arguments or settings.
   *
   * @throws DefinitionException for a mistake in it
   */
  public static Model ofArguments(Class<?> type) {
    return new ModelReader(false).read(type);
  }

  /**
   * Reads a model of results.
   *
   * @throws DefinitionException for a mistake in it
   */
  public static Model ofResults(Class<?> type) {
    return new ModelReader(true).read(type);
  }

  /** Returns the model of an explicit schema, whose instances are values themselves. */
  public static Model ofValues(Schema schema) {
    return new Model(
        Value.class,
        schema,
        schema.attributes().stream().map(Attribute::name).toList(),
        List.of(),
        (java, path) -> Configs.conform(schema, (Value) java),
        (value, path) ->
            NestedObjects.rewrite(
                schema,
                value,
                (attribute, member) ->
                    member.isUnknown() ? Value.nullOf(attribute.type()) : member));
  }

  /** Returns the class of the instances. */
  public Class<?> type() {
    return type;
  }

  /** Returns the schema. */
  public Schema schema() {
    return schema;
  }

  /** Returns the plan rules that its annotations ask for. */
  public List<PlanRule<Object, Object, Object>> rules() {
    return rules;
  }

  /** Returns the attributes in the order in which a record declares them. */
  public List<Attribute> members() {
    return names.stream().map(name -> schema.attribute(name).orElseThrow()).toList();
  }

  /**
   * Returns an instance as a value of the schema's type, without write-only values or versions.
   *
   * @throws Failure if it is null, of another class, or holds what no value can
   */
  public Value encode(@Nullable Object instance) {
    Value config = encodeAsConfig(instance);
    return type == Value.class
        ? config
        : WriteOnlyValues.withTriggers(
            schema,
            NestedObjects.without(schema, config, Attribute::isWriteOnly),
            (version, secret) -> Value.nullOf(version.type()));
  }

  /** Like {@link #encode(Object)}, but keeps what is write-only, as a configuration does. */
  public Value encodeAsConfig(@Nullable Object instance) {
    if (instance == null || !type.isInstance(instance)) {
      throw Failure.of(
          "Bug in the provider",
          "It gave "
              + (instance == null ? "null" : "a " + instance.getClass().getName())
              + " where a "
              + type.getSimpleName()
              + " is needed.");
    }
    return encode(instance, AttributePath.ROOT);
  }

  Value encode(Object instance, AttributePath path) {
    return encoder.encode(instance, path);
  }

  /**
   * Returns the instance for an object, which may have more attributes than this model.
   *
   * @throws Failure naming the place that the model's types cannot hold
   */
  public Object decode(Value object) {
    return decode(object, AttributePath.ROOT);
  }

  Object decode(Value object, AttributePath path) {
    return decoder.decode(object, path);
  }
}
