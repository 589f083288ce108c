package dev.loam.schema;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A typed value that is present, null, or unknown until apply.
 *
 * <p>Text and keys are held in Unicode form NFC, and numbers exactly. Equality compares content: it
 * ignores the order of a set, the scale of a number, and the type of a null, an unknown or an empty
 * collection's elements. A value does not know whether it is sensitive, so {@link #toString} prints
 * all of it.
 */
public final class Value {
  /** How deeply a value or a type that comes from outside may nest. */
  public static final int MAX_DEPTH = 200;

  /** The most digits that a number may have when it is written without an exponent. */
  public static final int MAX_DIGITS = 4096;

  private enum Absence {
    NULL,
    UNKNOWN
  }

  private static final Value MISSING = nullOf(Type.DYNAMIC);

  private final Type.Kind kind;
  private final Object content;
  private final boolean whollyKnown;

  // Objects and tuples work out their type on demand, since most are never asked for it.
  private @Nullable Type type;
  private int hash;

  private Value(Type.Kind kind, @Nullable Type type, Object content, Collection<Value> children) {
    this.kind = kind;
    this.type = type;
    this.content = content;
    boolean known = content != Absence.UNKNOWN;
    for (Value child : children) {
      known &= child.whollyKnown;
    }
    this.whollyKnown = known;
  }

  private Value(Type type, Object content) {
    kind = type.kind();
    this.type = type;
    this.content = content;
    whollyKnown = content != Absence.UNKNOWN;
  }

  /** Returns a string. */
  public static Value of(String text) {
    return new Value(Type.STRING, Text.normalize(text));
  }

  /** Returns a boolean. */
  public static Value of(boolean truth) {
    return new Value(Type.BOOL, truth);
  }

  /** Returns a whole number. */
  public static Value of(long number) {
    return of(BigDecimal.valueOf(number));
  }

  /**
   * Returns a number.
   *
   * @throws IllegalArgumentException if it has more than 4,096 digits
   */
  public static Value of(BigDecimal number) {
    long scale = number.scale();
    if (Math.max(number.precision() - Math.min(scale, 0), scale) > Value.MAX_DIGITS) {
      throw new IllegalArgumentException(
          "a number may have at most " + Value.MAX_DIGITS + " digits");
    }
    BigDecimal stripped = scale > 0 ? number.stripTrailingZeros() : number;
    return new Value(Type.NUMBER, stripped.scale() < 0 ? stripped.setScale(0) : stripped);
  }

  /**
   * Returns an infinity, or the shortest decimal that reads back as {@code number}.
   *
   * @throws IllegalArgumentException for NaN, which Terraform cannot hold
   */
  public static Value of(double number) {
    if (Double.isNaN(number)) {
      throw new IllegalArgumentException("NaN is not a number that Terraform can hold");
    }
    if (Double.isInfinite(number)) {
      return new Value(Type.NUMBER, number);
    }
    // Double.toString is not always shortest before Java 19, and state must not depend on the JDK.
    BigDecimal exact = new BigDecimal(number);
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == number) {
        return of(rounded);
      }
    }
  }

  /**
   * Returns the value of what a JSON library reads: a map becomes an object, and a collection a
   * tuple. Numbers, booleans, nulls and values are taken as they are, an {@code Optional} as what
   * is in it, and an enum or one of the JDK's value types, such as a {@code UUID}, a {@code URI} or
   * an {@code Instant}, as its {@code toString()}.
   *
   * @throws IllegalArgumentException if it nests past 200 levels, or holds a number that no value
   *     can, or any other object, such as an array, a record or a {@code Secret}; pass what is in
   *     it
   */
  public static Value fromJava(@Nullable Object java) {
    return JavaValues.toValue(java, 1);
  }

  /** Returns the null of a type. */
  public static Value nullOf(Type type) {
    return new Value(type, Absence.NULL);
  }

  /** Returns a value of a type that will be known only after apply. */
  public static Value unknown(Type type) {
    return new Value(type, Absence.UNKNOWN);
  }

  /**
   * Returns a list.
   *
   * @throws IllegalArgumentException if an element is not of type {@code element}
   */
  public static Value list(Type element, List<Value> elements) {
    return new Value(
        Type.Kind.LIST, Type.list(element), List.copyOf(elements), checked(element, elements));
  }

  /**
   * Returns a set. Equal elements merge, except those that hold an unknown: they may yet differ.
   *
   * @throws IllegalArgumentException if an element is not of type {@code element}
   */
  public static Value set(Type element, Collection<Value> elements) {
    List<Value> sorted = new ArrayList<>(checked(element, elements));
    sorted.sort(ValueOrder::compare);
    List<Value> distinct = new ArrayList<>(sorted.size());
    for (Value value : sorted) {
      if (distinct.isEmpty()
          || !value.whollyKnown
          || !value.equals(distinct.get(distinct.size() - 1))) {
        distinct.add(value);
      }
    }
    return new Value(Type.Kind.SET, Type.set(element), List.copyOf(distinct), distinct);
  }

  /**
   * Returns a map.
   *
   * @throws IllegalArgumentException if a value is not of type {@code element}, or two keys are the
   *     same in NFC
   */
  public static Value map(Type element, Map<String, Value> entries) {
    return new Value(
        Type.Kind.MAP,
        Type.map(element),
        SortedEntries.of(entries),
        checked(element, entries.values()));
  }

  /** Returns an object, whose type is that of its attributes. */
  public static Value object(Map<String, Value> attributes) {
    Map<String, Value> sorted = SortedEntries.of(attributes);
    return new Value(Type.Kind.OBJECT, null, sorted, sorted.values());
  }

  /** Returns a tuple, whose type is that of its elements. */
  public static Value tuple(List<Value> elements) {
    return new Value(Type.Kind.TUPLE, null, List.copyOf(elements), elements);
  }

  private static Collection<Value> checked(Type element, Collection<Value> values) {
    for (Value value : values) {
      if (!element.accepts(value)) {
        throw new IllegalArgumentException("an element is " + value.type() + ", not " + element);
      }
    }
    return values;
  }

  /** Returns the type. Only a null or an unknown can be of type {@link Type#DYNAMIC}. */
  public Type type() {
    Type known = type;
    if (known == null) {
      if (kind == Type.Kind.TUPLE) {
        known = Type.tuple(elements().stream().map(Value::type).toList());
      } else {
        Map<String, Type> attributes = new HashMap<>();
        entries().forEach((name, value) -> attributes.put(name, value.type()));
        known = Type.object(attributes);
      }
      type = known;
    }
    return known;
  }

  /** Returns the family of this value's type. */
  public Type.Kind kind() {
    return kind;
  }

  /** Returns whether this is a null. */
  public boolean isNull() {
    return content == Absence.NULL;
  }

  /** Returns whether this value itself is unknown. */
  public boolean isUnknown() {
    return content == Absence.UNKNOWN;
  }

  /** Returns whether this is neither null nor unknown. It may still hold nulls and unknowns. */
  public boolean isPresent() {
    return !(content instanceof Absence);
  }

  /** Returns whether there is no unknown at any depth. */
  public boolean isWhollyKnown() {
    return whollyKnown;
  }

  /** Returns whether this is a positive or negative infinity. */
  public boolean isInfinite() {
    return content instanceof Double;
  }

  /** Returns whether this is a present list, set or tuple, which has {@link #elements}. */
  public boolean hasElements() {
    return content instanceof List;
  }

  /** Returns whether this is a present map or object, which has {@link #entries}. */
  public boolean hasEntries() {
    return content instanceof SortedEntries;
  }

  /**
   * Returns the text of a string. Like each accessor, it throws IllegalStateException for other
   * values.
   */
  public String asString() {
    return as(String.class, "a string");
  }

  /** Returns a finite number, with no trailing zeros after the point. */
  public BigDecimal asNumber() {
    return as(BigDecimal.class, "a finite number");
  }

  /** Returns the double nearest to a number, or an infinity. */
  public double asDouble() {
    return as(Number.class, "a number").doubleValue();
  }

  /** Returns the truth of a boolean. */
  public boolean asBoolean() {
    return as(Boolean.class, "a bool");
  }

  /** Returns the elements of a list, a tuple or a set. A set's are in a fixed, sorted order. */
  @SuppressWarnings("unchecked") // The factories store nothing else.
  public List<Value> elements() {
    return as(List.class, "a list, set or tuple");
  }

  /** Returns the entries of a map or an object, in key order. */
  @SuppressWarnings("unchecked") // The factories store nothing else.
  public Map<String, Value> entries() {
    return content instanceof SortedEntries<?> sorted
        ? (Map<String, Value>) sorted
        : as(Map.class, "a map or object");
  }

  /**
   * Returns an attribute or a map entry. It is null if this value is null or has no such key, and
   * unknown if this value is unknown.
   */
  public Value get(String key) {
    if (!isPresent()) {
      Type of = type();
      return new Value(
          kind == Type.Kind.MAP ? of.element() : of.attributes().getOrDefault(key, Type.DYNAMIC),
          content);
    }
    Value found = entries().get(key);
    return found != null ? found : entries().getOrDefault(Text.normalize(key), MISSING);
  }

  /**
   * Returns this value for a JSON library to write: as new maps and lists, strings, booleans and
   * nulls, with {@code BigInteger} for a whole number and {@code BigDecimal} for another.
   *
   * @throws IllegalStateException if it holds an unknown
   */
  public @Nullable Object toJava() {
    return JavaValues.toJava(this);
  }

  /** Returns this map or object with one entry added or replaced. */
  public Value with(String key, Value value) {
    Map<String, Value> changed = new HashMap<>(entries());
    changed.put(Text.normalize(key), value);
    return kind == Type.Kind.MAP ? map(type().element(), changed) : object(changed);
  }

  private <T> T as(Class<T> wanted, String name) {
    if (!wanted.isInstance(content)) {
      throw new IllegalStateException(
          "the value is "
              + (isPresent() && !isInfinite() ? "of type " + type() : this)
              + ", not "
              + name);
    }
    return wanted.cast(content);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Value that
            && (kind == that.kind || !isPresent())
            && content.equals(that.content));
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      // Maps and lists add up their parts' hashes, so similar objects would collide unless mixed.
      int plain = content.hashCode() * 0x9E3779B9;
      hash = plain ^ (plain >>> 15);
    }
    return hash;
  }

  @Override
  public String toString() {
    return ValueText.of(this);
  }
}
