package dev.loam.engine.binding;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The members of a model class, and how to make an instance from their values. */
interface Structure {
  /**
   * One member.
   *
   * @param declarations where its annotations may be, with the most specific first
   * @param nullable whether null stands for its absence
   * @param initial works out the default that the class itself gives it, if there is one
   */
  record Slot(
      String javaName,
      Type type,
      List<? extends AnnotatedElement> declarations,
      Getter getter,
      boolean nullable,
      @Nullable Supplier<@Nullable Object> initial) {
    /** Old or half-made state may lack a member. Refusing it would leave the object undeletable. */
    @Nullable Object zero() {
      return type instanceof Class<?> raw && raw.isPrimitive()
          ? Array.get(Array.newInstance(raw, 1), 0)
          : null;
    }

    /** Like {@link #zero}, for a class that refuses a null, and so gets empty text for a string. */
    @Nullable Object standIn() {
      return nullable ? null : type == String.class ? "" : zero();
    }
  }

  interface Getter {
    @Nullable Object get(Object instance) throws ReflectiveOperationException;
  }

  /** Returns the structure of a class, unless it is not a model. */
  static Optional<Structure> of(Class<?> type, Mistakes mistakes) {
    if (KotlinStructure.describes(type)) {
      return Optional.of(new KotlinStructure(type));
    }
    if (type.isRecord()) {
      return Optional.of(new RecordStructure(type));
    }
    return ImmutablesStructure.of(type, mistakes).or(() -> SealedStructure.of(type));
  }

  /** Returns the class that the author wrote. */
  Class<?> declaration();

  List<Slot> slots();

  /** Returns the elements to which the compiler has copied the members' annotations. */
  default List<? extends AnnotatedElement> copies() {
    return List.of();
  }

  /** Returns whether a nullable collection that is left out is null, and not empty. */
  default boolean keepsNull() {
    return false;
  }

  /** Makes an instance from one value per slot. A value is null where state has none. */
  Object construct(List<@Nullable Object> values) throws ReflectiveOperationException;
}
