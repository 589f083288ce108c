package dev.loam.expressions.yaml;

import com.google.common.collect.MapMaker;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how a value was typed, for as long as that very instance is passed along. So {@code
 * 1.10} reaches a string as "1.10" and a number as 1.1, whatever it went through on the way.
 */
@SuppressWarnings("ReferenceEquality") // Equal values may have been typed differently.
public final class Spellings {
  /**
   * How a value was typed.
   *
   * @param kind how much the text says
   */
  public record Spelling(Syntax.Scalar scalar, Kind kind) {}

  /** How much a scalar's text says of its value. */
  public enum Kind {
    /** Each argument reads the text by its own type. */
    SCALAR,
    /** So does each operator, since this is a variable with no type. */
    UNTYPED_VARIABLE,
    /** The value has its type. The text says only whether a number has a decimal point. */
    TYPED
  }

  /** Its keys are weak, and are compared by identity. Most configurations never need it. */
  private static volatile @Nullable Map<Value, Spelling> known;

  private Spellings() {}

  /** Notes the spelling of a value that has just been made, and returns it. */
  public static synchronized Value note(Value value, Syntax.Scalar scalar, Kind kind) {
    Map<Value, Spelling> all = known == null ? new MapMaker().weakKeys().makeMap() : known;
    all.put(value, new Spelling(scalar, kind));
    known = all;
    return value;
  }

  public static Optional<Spelling> of(Value value) {
    Map<Value, Spelling> all = known;
    return Optional.ofNullable(all == null ? null : all.get(value));
  }

  /** Returns a string, a number or a bool as it is interpolated. */
  public static String text(Value value) {
    return of(value)
        .filter(spelling -> spelling.kind() != Kind.TYPED)
        .map(spelling -> spelling.scalar().text())
        .orElseGet(() -> JsonValues.bare(value));
  }

  /** Returns whether two equal values were typed alike. */
  public static boolean areSame(Value one, Value other) {
    Function<Value, Optional<String>> typed =
        value -> of(value).map(spelling -> spelling.scalar().text());
    if (known == null || one == other) {
      return true;
    }
    List<Value> ones = parts(one);
    List<Value> others = parts(other);
    return typed.apply(one).equals(typed.apply(other))
        && IntStream.range(0, ones.size()).allMatch(i -> areSame(ones.get(i), others.get(i)));
  }

  private static List<Value> parts(Value value) {
    return value.hasEntries()
        ? List.copyOf(value.entries().values())
        : value.hasElements() ? value.elements() : List.of();
  }

  /**
   * Returns a value with each scalar read by the type that is wanted in its place. The result has
   * no spellings, since a stored state has none and must mean the same.
   */
  public static Value read(Value value, Type wanted) {
    if (known == null) {
      return value;
    }
    if (value.hasEntries()) {
      // One block may stand for a list of one.
      Type type =
          wanted.isCollection() && wanted.kind() != Type.Kind.MAP ? wanted.element() : wanted;
      Map<String, Value> changed = new HashMap<>();
      value.entries().forEach((key, entry) -> changed.put(key, read(entry, member(type, key))));
      boolean same =
          value.entries().entrySet().stream()
              .allMatch(entry -> changed.get(entry.getKey()) == entry.getValue());
      return same
          ? value
          : value.kind() == Type.Kind.MAP
              ? Value.map(value.type().element(), changed)
              : Value.object(changed);
    }
    if (value.hasElements()) {
      List<Value> given = value.elements();
      List<Value> changed =
          IntStream.range(0, given.size())
              .mapToObj(i -> read(given.get(i), element(wanted, i)))
              .toList();
      boolean same = IntStream.range(0, given.size()).allMatch(i -> changed.get(i) == given.get(i));
      return same
          ? value
          : switch (value.kind()) {
            case SET -> Value.set(value.type().element(), changed);
            case LIST -> Value.list(value.type().element(), changed);
            default -> Value.tuple(changed);
          };
    }
    return of(value)
        .map(
            spelling ->
                spelling.kind() == Kind.TYPED
                    ? Value.of(value.asNumber())
                    : Scalars.plain(spelling.scalar(), wanted))
        .orElse(value);
  }

  /** Returns the type that is wanted of an entry. */
  public static Type member(Type type, String key) {
    return type.isCollection() ? type.element() : type.attributes().getOrDefault(key, Type.DYNAMIC);
  }

  /** Returns the type that is wanted of an element. */
  public static Type element(Type type, int index) {
    return type.isCollection()
        ? type.element()
        : index < type.elements().size() ? type.elements().get(index) : Type.DYNAMIC;
  }
}
