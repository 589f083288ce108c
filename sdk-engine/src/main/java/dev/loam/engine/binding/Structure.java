package dev.loam.engine.binding;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of a model class, and how to make an instance from their values. */
interface Structure {
  /**
   * One member.
   *
   * @param nullable whether null stands for its absence
   * @param initial the default that the class itself gives it
   */
  record Slot(
      String javaName,
      java.lang.reflect.Type type,
      AnnotatedElement annotations,
      Getter getter,
      boolean nullable,
      @Nullable Object initial) {
    /** Old or half-made state may lack a member. Refusing it would leave the object undeletable. */
    @Nullable Object zero() {
      return type instanceof Class<?> raw && raw.isPrimitive()
          ? Array.get(Array.newInstance(raw, 1), 0)
          : null;
    }
  }

  interface Getter {
    @Nullable Object get(Object instance) throws ReflectiveOperationException;
  }

  List<Slot> slots();

  /** Makes an instance from one value per slot. A value is null where state has none. */
  Object construct(List<@Nullable Object> values) throws ReflectiveOperationException;

  /** Returns the slot of an accessor, taking any annotation called Nullable to mean so. */
  static Slot slot(
      String javaName, Method accessor, AnnotatedElement annotations, @Nullable Object initial) {
    accessor.setAccessible(true);
    boolean nullable =
        Stream.of(accessor, accessor.getAnnotatedReturnType())
            .flatMap(element -> Arrays.stream(element.getAnnotations()))
            .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
    return new Slot(
        javaName,
        accessor.getGenericReturnType(),
        annotations,
        instance -> accessor.invoke(instance),
        nullable,
        initial);
  }
}
