package dev.loam.engine.binding;

import dev.loam.api.model.Name;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of Loam's annotations, where the author wrote it. The copies that a compiler makes for a
 * record component's accessor, field and parameter are equal to it.
 *
 * @param member empty for an annotation on the class itself
 */
record Written(Class<?> owner, String member, Annotation annotation) {
  /**
   * Returns Loam's annotations on an element.
   *
   * @param parameterName what to call the element if it is a parameter, whose name is not compiled
   */
  static List<Written> on(AnnotatedElement element, String parameterName) {
    List<Written> found = new ArrayList<>();
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      Class<? extends Annotation> type = annotation.annotationType();
      if (type.getPackageName().equals(Name.class.getPackageName())) {
        // An annotation that is repeated is held by another, which is nested in its own class.
        Class<?> repeated = type.getDeclaringClass();
        for (Annotation each :
            repeated == null
                ? new Annotation[] {annotation}
                : element.getDeclaredAnnotationsByType(repeated.asSubclass(Annotation.class))) {
          found.add(at(element, parameterName, each));
        }
      }
    }
    return found;
  }

  private static Written at(AnnotatedElement element, String parameterName, Annotation annotation) {
    if (element instanceof Parameter parameter) {
      Executable executable = parameter.getDeclaringExecutable();
      return new Written(executable.getDeclaringClass(), parameterName, annotation);
    } else if (element instanceof RecordComponent component) {
      return new Written(component.getDeclaringRecord(), component.getName(), annotation);
    } else if (element instanceof Method method) {
      return new Written(method.getDeclaringClass(), method.getName(), annotation);
    } else if (element instanceof Field field) {
      return new Written(field.getDeclaringClass(), field.getName(), annotation);
    }
    return new Written((Class<?>) element, "", annotation);
  }

  String place() {
    return Reflection.name(owner) + (member.isEmpty() ? "" : "." + member);
  }

  String name() {
    return "@" + annotation.annotationType().getSimpleName();
  }

  // A record's own equals and hashCode are linked at their first call, which slows a plugin's
  // start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Written that
        && owner == that.owner
        && member.equals(that.member)
        && annotation.equals(that.annotation);
  }

  @Override
  public int hashCode() {
    return owner.hashCode() ^ member.hashCode();
  }
}
