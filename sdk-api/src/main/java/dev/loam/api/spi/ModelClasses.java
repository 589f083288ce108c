package dev.loam.api.spi;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the members of a record, a Kotlin data class or an Immutables type, as the host does. */
public interface ModelClasses {
  /**
   * One member.
   *
   * @param declarations where its annotations may be, with the most specific first
   * @param required whether it has no form for a missing value, and no default
   * @param getter returns its value in an instance
   */
  record Member(
      String name,
      Type type,
      List<? extends AnnotatedElement> declarations,
      boolean nullable,
      boolean required,
      Function<Object, @Nullable Object> getter) {}

  /**
   * A model class.
   *
   * @param constructor makes an instance from a value for each member. A null stands for its
   *     default.
   */
  record Shape(List<Member> members, Maker constructor) {}

  /** Makes an instance of a model class. */
  interface Maker {
    /** Returns the instance with these values. */
    Object create(List<@Nullable Object> values) throws ReflectiveOperationException;
  }

  /** Returns the shape of a class, unless it is no model or is a sealed type. */
  Optional<Shape> shapeOf(Class<?> type);
}
