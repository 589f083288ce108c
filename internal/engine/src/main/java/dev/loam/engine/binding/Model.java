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
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model class's schema, with the conversions between its instances and values. */
public final class Model {
  private final Class<?> type;
  private final Schema schema;
  private final List<String> names;
  private final List<PlanRule<Object, Object, Object>> rules;
  private final boolean block;
  private final boolean variadic;
  private final Binding.Encoder encoder;
  private final Binding.Decoder decoder;

  Model(
      Class<?> type,
      Schema schema,
      List<String> names,
      List<PlanRule<Object, Object, Object>> rules,
      boolean block,
      boolean variadic,
      Binding.Encoder encoder,
      Binding.Decoder decoder) {
    this.type = type;
    this.schema = schema;
    this.names = names;
    this.rules = rules;
    this.block = block;
    this.variadic = variadic;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /**
   * Reads one of a provider's models. It is fit for use only if {@code mistakes} ends up empty.
   *
   * @throws DefinitionException if the class is not a model at all
   */
  public static Model of(Class<?> type, Role role, Mistakes mistakes) {
    return new ModelReader(role, mistakes, new HashMap<>()).read(type);
  }

  /**
   * Reads a model of arguments, apart from any provider.
   *
   * @throws DefinitionException for the mistakes in it
   */
  public static Model ofArguments(Class<?> type) {
    return Mistakes.inPart(mistakes -> of(type, Role.ARGUMENTS, mistakes));
  }

  /**
   * Reads a model of results, apart from any provider.
   *
   * @throws DefinitionException for the mistakes in it
   */
  public static Model ofResults(Class<?> type) {
    return Mistakes.inPart(mistakes -> of(type, Role.RESULTS, mistakes));
  }

  static Model of(Class<?> type, Schema schema, Binding.Encoder encoder, Binding.Decoder decoder) {
    List<String> names = schema.attributes().stream().map(Attribute::name).toList();
    return new Model(type, schema, names, List.of(), false, false, encoder, decoder);
  }

  /** Returns the model of an explicit schema, whose instances are values themselves. */
  public static Model ofValues(Schema schema) {
    return of(
        Value.class,
        schema,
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

  /** Returns whether its class asks to be written as a block. */
  boolean isBlock() {
    return block;
  }

  /** Returns whether its last member takes any number of a function's arguments. */
  public boolean isVariadic() {
    return variadic;
  }

  /** Returns the attributes in the order in which a record declares them. */
  public List<Attribute> members() {
    return names.stream().flatMap(name -> schema.attribute(name).stream()).toList();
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
