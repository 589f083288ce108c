package dev.loam.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a resource, a provider's settings or a nested object.
 *
 * <p>Loam derives schemas from model classes. Build one yourself only when it is not known until
 * run time.
 */
public final class Schema {
  private final SortedEntries<Attribute> attributes;
  private final List<Constraint> constraints;
  private final String description;
  private final @Nullable String deprecation;
  private final Type type;

  private Schema(Builder builder) {
    attributes = SortedEntries.of(builder.attributes);
    constraints = List.copyOf(builder.constraints);
    description = builder.description;
    deprecation = builder.deprecation;
    Map<String, Type> types = new HashMap<>();
    attributes.forEach((name, attribute) -> types.put(name, attribute.type()));
    type = Type.object(types);
  }

  /** Starts a schema with no attributes. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a schema that is a copy of this one. */
  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.attributes.putAll(attributes);
    builder.constraints.addAll(constraints);
    builder.description = description;
    builder.deprecation = deprecation;
    return builder;
  }

  /** Returns the attributes and blocks, in name order. */
  public Collection<Attribute> attributes() {
    return attributes.values();
  }

  /** Returns the attribute or block of this name. */
  public Optional<Attribute> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  /** Returns the rules that span several attributes. */
  public List<Constraint> constraints() {
    return constraints;
  }

  /** Returns the text for users, which may be empty. */
  public String description() {
    return description;
  }

  /** Returns what to use instead, if this is deprecated. */
  public Optional<String> deprecation() {
    return Optional.ofNullable(deprecation);
  }

  /** Returns the object type of the values that this schema describes. */
  public Type type() {
    return type;
  }

  /** Returns an object of this schema, with the value that {@code member} gives each attribute. */
  public Value objectOf(Function<Attribute, Value> member) {
    return Value.object(SortedEntries.of(type().attributes()).with(attributes(), member));
  }

  /** Returns whether any attribute, at any depth, passes {@code test}. */
  public boolean contains(Predicate<Attribute> test) {
    for (Attribute attribute : attributes()) {
      if (test.test(attribute) || (attribute.isNested() && attribute.nested().contains(test))) {
        return true;
      }
    }
    return false;
  }

  /** Collects the parts of a {@link Schema}. */
  public static final class Builder {
    private final Map<String, Attribute> attributes = new HashMap<>();
    private final List<Constraint> constraints = new ArrayList<>();
    private String description = "";
    private @Nullable String deprecation;

    private Builder() {}

    /**
     * Adds an attribute or a block.
     *
     * @throws IllegalArgumentException if its name is taken or its settings contradict each other
     */
    public Builder add(Attribute.Builder attribute) {
      Attribute built = attribute.build();
      if (attributes.putIfAbsent(built.name(), built) != null) {
        throw new IllegalArgumentException(
            "there are two attributes named " + built.name() + "; rename one");
      }
      return this;
    }

    /** Adds a rule that is given the whole object. */
    public Builder constraint(Constraint constraint) {
      constraints.add(constraint);
      return this;
    }

    /** Sets the text for users, in Markdown. */
    public Builder description(String description) {
      this.description = description;
      return this;
    }

    /** Warns users off, saying what to use instead. */
    public Builder deprecated(String advice) {
      this.deprecation = advice;
      return this;
    }

    /** Returns the schema. */
    public Schema build() {
      return new Schema(this);
    }
  }
}
