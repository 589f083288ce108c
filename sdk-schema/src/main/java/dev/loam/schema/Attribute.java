package dev.loam.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One named member of a {@link Schema}: a plain value, nested objects, or blocks. */
public final class Attribute {
  private static final BiPredicate<Value, Value> ALWAYS = (before, after) -> true;

  private enum Flag {
    REQUIRED,
    RESULT,
    BLOCK,
    SENSITIVE,
    WRITE_ONLY,
    STABLE,
    KEY,
    TARGET,
    JSON,
    PARTLY_MANAGED
  }

  private static final Pattern NAME = Pattern.compile("[a-z0-9_]+");

  // A private copy that nothing changes.
  private final Builder settings;
  private final Type type;

  private Attribute(Builder settings) {
    this.settings = settings;
    this.type = settings.schema == null ? settings.plainType : nestedType();
  }

  /** Starts an optional attribute that holds a plain value. */
  public static Builder of(String name, Type type) {
    return new Builder(name, type, Nesting.SINGLE, null);
  }

  /** Starts an optional attribute that holds objects, written {@code name = {...}} in Terraform. */
  public static Builder nested(String name, Nesting nesting, Schema schema) {
    return new Builder(name, Type.DYNAMIC, nesting, schema);
  }

  /** Returns the schema of the objects that a nested attribute or a block holds. */
  public Schema nested() {
    if (settings.schema == null) {
      throw new IllegalStateException(name() + " is not nested");
    }
    return settings.schema;
  }

  /** Starts an optional block, written {@code name {...}} in Terraform. */
  public static Builder block(String name, Nesting nesting, Schema schema) {
    return nested(name, nesting, schema).flag(Flag.BLOCK);
  }

  private Type nestedType() {
    Type object = nested().type();
    // Such blocks may differ in type from each other, so Terraform sends a tuple or an object.
    boolean varied = isBlock() && object.hasDynamic();
    return switch (nesting()) {
      case SINGLE, GROUP -> object;
      case LIST -> varied ? Type.DYNAMIC : Type.list(object);
      case SET -> Type.set(object);
      case MAP -> varied ? Type.DYNAMIC : Type.map(object);
    };
  }

  /** Starts an attribute that is a copy of this one. */
  public Builder toBuilder() {
    return settings.copy();
  }

  /** Returns the name, in snake case. */
  public String name() {
    return settings.name;
  }

  /** Returns the type of this attribute's values. */
  public Type type() {
    return type;
  }

  /** Returns whether this is a nested attribute or a block. */
  public boolean isNested() {
    return settings.schema != null;
  }

  /** Returns how many objects a nested attribute or a block holds. */
  public Nesting nesting() {
    return settings.nesting;
  }

  /** Returns whether Terraform users write this as a block. */
  public boolean isBlock() {
    return has(Flag.BLOCK);
  }

  /** Returns whether the user, or else the environment, must give a value. */
  public boolean isRequired() {
    return has(Flag.REQUIRED);
  }

  /** Returns whether only the provider sets this. */
  public boolean isResult() {
    return has(Flag.RESULT);
  }

  /** Returns whether this may have a value that is not in the configuration. */
  public boolean isComputed() {
    return isResult()
        || settings.whenUnset != null
        || settings.defaultValue != null
        || settings.variable != null;
  }

  /** Returns whether the value must not be shown. */
  public boolean isSensitive() {
    return has(Flag.SENSITIVE);
  }

  /** Returns whether the value is sent to the provider but never stored. */
  public boolean isWriteOnly() {
    return has(Flag.WRITE_ONLY);
  }

  /** Returns whether this result stays the same through updates. */
  public boolean isStable() {
    return has(Flag.STABLE);
  }

  /** Returns whether this tells its object apart from the others in a list or a set. */
  public boolean isKey() {
    return has(Flag.KEY);
  }

  /** Returns whether this provider setting says which system the provider talks to. */
  public boolean identifiesTarget() {
    return has(Flag.TARGET);
  }

  /** Returns whether this is a map of which the user manages only the keys that they set. */
  public boolean isPartlyManaged() {
    return has(Flag.PARTLY_MANAGED);
  }

  /** Returns whether this is JSON text, compared by meaning. */
  public boolean isJson() {
    return has(Flag.JSON);
  }

  /** Returns what follows when the user stops setting this, if the server fills it in. */
  public Optional<WhenUnset> serverDefault() {
    return Optional.ofNullable(settings.whenUnset);
  }

  /** Returns the value used when neither the user nor the environment gives one. */
  public Optional<Value> defaultValue() {
    return Optional.ofNullable(settings.defaultValue);
  }

  /** Returns the environment variable that is read when the user gives no value. */
  public Optional<String> environmentVariable() {
    return Optional.ofNullable(settings.variable);
  }

  /** Returns the test of an old and a new value that says whether to replace the resource. */
  public Optional<BiPredicate<Value, Value>> replaceRule() {
    return Optional.ofNullable(settings.replaceRule);
  }

  /** Returns whether every change replaces the resource, and not only those that a rule picks. */
  public boolean alwaysReplaces() {
    return ALWAYS.equals(settings.replaceRule);
  }

  /** Returns which spellings mean the same. */
  public Optional<Equivalence> equivalence() {
    return Optional.ofNullable(settings.equivalence);
  }

  /** Returns the rules for configured values. */
  public List<Constraint> constraints() {
    return Collections.unmodifiableList(settings.constraints);
  }

  /** Returns the text for users, which may be empty. */
  public String description() {
    return settings.description;
  }

  /** Returns what to use instead, if this is deprecated. */
  public Optional<String> deprecation() {
    return Optional.ofNullable(settings.deprecation);
  }

  private boolean has(Flag flag) {
    return settings.flags.contains(flag);
  }

  /** Collects the settings of an {@link Attribute}. */
  public static final class Builder {
    private final String name;
    private final Type plainType;
    private final Nesting nesting;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final List<Constraint> constraints = new ArrayList<>();
    private @Nullable Schema schema;
    private @Nullable WhenUnset whenUnset;
    private @Nullable Value defaultValue;
    private @Nullable String variable;
    private @Nullable BiPredicate<Value, Value> replaceRule;
    private @Nullable Equivalence equivalence;
    private @Nullable String deprecation;
    private String description = "";

    private Builder(String name, Type plainType, Nesting nesting, @Nullable Schema schema) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "the name \"" + name + "\" may have only a-z, 0-9 and underscores");
      }
      this.name = name;
      this.plainType = plainType;
      this.nesting = nesting;
      this.schema = schema;
    }

    /** Makes the user, or else the environment, give a value. */
    public Builder required() {
      return flag(Flag.REQUIRED);
    }

    /** Makes this a result, which only the provider sets. */
    public Builder result() {
      return flag(Flag.RESULT);
    }

    /** Keeps the value out of plans, logs, errors and status. */
    public Builder sensitive() {
      return flag(Flag.SENSITIVE);
    }

    /**
     * Sends the value to the provider without storing it. A number attribute beside it, named with
     * the suffix {@code _version}, is its trigger: a change to that plans an update.
     */
    public Builder writeOnly() {
      return flag(Flag.WRITE_ONLY);
    }

    /** Promises that this result stays the same through updates, so that plans can show it. */
    public Builder stable() {
      return flag(Flag.STABLE);
    }

    /** Tells this attribute's object apart from the others in a list or a set. */
    public Builder key() {
      return flag(Flag.KEY);
    }

    /** Marks a provider setting that says which system the provider talks to. */
    public Builder identifiesTarget() {
      return flag(Flag.TARGET);
    }

    /**
     * Requires JSON text, and ignores its spacing and the order of its keys. A dynamic attribute
     * takes an object or the text of one.
     */
    public Builder json() {
      return flag(Flag.JSON);
    }

    /** Keeps only the keys of this map that the user sets, whatever else a read returns. */
    public Builder partlyManaged() {
      return flag(Flag.PARTLY_MANAGED);
    }

    /** Lets the server fill in the value when the user gives none. */
    public Builder serverDefault(WhenUnset whenUnset) {
      this.whenUnset = whenUnset;
      return this;
    }

    /** Sets the value used when neither the user nor the environment gives one. */
    public Builder defaultValue(Value value) {
      this.defaultValue = value;
      return this;
    }

    /** Names the environment variable that is read when the user gives no value. */
    public Builder fromEnvironment(String variable) {
      this.variable = variable;
      return this;
    }

    /** Replaces the resource when this changes. */
    public Builder replaces() {
      return replacesIf(ALWAYS);
    }

    /**
     * Replaces the resource when this changes and {@code rule} accepts the old and the new value.
     * Either may be null, and the new one may be or hold an unknown.
     */
    public Builder replacesIf(BiPredicate<Value, Value> rule) {
      this.replaceRule = rule;
      return this;
    }

    /** Says which spellings mean the same. */
    public Builder equivalence(Equivalence equivalence) {
      this.equivalence = equivalence;
      return this;
    }

    /** Adds a rule for configured values. */
    public Builder constraint(Constraint constraint) {
      constraints.add(constraint);
      return this;
    }

    /** Sets the text for users, in Markdown. */
    public Builder description(String description) {
      this.description = description;
      return this;
    }

    /** Warns users who set this, saying what to use instead. */
    public Builder deprecated(String advice) {
      this.deprecation = advice;
      return this;
    }

    /** Changes the schema of the objects that a nested attribute or a block holds. */
    public Builder nested(Schema schema) {
      if (this.schema == null) {
        throw new IllegalStateException(name + " is not nested");
      }
      this.schema = schema;
      return this;
    }

    /**
     * Returns the attribute.
     *
     * @throws IllegalArgumentException if its settings contradict each other
     */
    public Attribute build() {
      Attribute attribute = new Attribute(copy());
      AttributeRules.check(attribute);
      return attribute;
    }

    private Builder flag(Flag flag) {
      flags.add(flag);
      return this;
    }

    private Builder copy() {
      Builder copy = new Builder(name, plainType, nesting, schema);
      copy.flags.addAll(flags);
      copy.constraints.addAll(constraints);
      copy.whenUnset = whenUnset;
      copy.defaultValue = defaultValue;
      copy.variable = variable;
      copy.replaceRule = replaceRule;
      copy.equivalence = equivalence;
      copy.deprecation = deprecation;
      copy.description = description;
      return copy;
    }
  }
}
