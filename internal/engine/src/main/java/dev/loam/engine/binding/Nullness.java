package dev.loam.engine.binding;

import static dev.loam.engine.binding.ClassFiles.each;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;

/**
 * Finds any annotation called Nullable. JetBrains' is only in the class file, and is also how
 * Kotlin marks a nullable type.
 */
final class Nullness {
  private final Map<Class<?>, Set<String>> byClass = new HashMap<>();

  boolean isNullable(Method accessor) {
    return atRunTime(accessor, accessor.getAnnotatedReturnType())
        || inClassFile(accessor.getDeclaringClass(), accessor.getName() + "()");
  }

  boolean isNullable(Field field) {
    return atRunTime(field, field.getAnnotatedType())
        || inClassFile(field.getDeclaringClass(), field.getName());
  }

  private static boolean atRunTime(AnnotatedElement member, AnnotatedElement type) {
    return Stream.of(member, type)
        .flatMap(element -> Arrays.stream(element.getAnnotations()))
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }

  private boolean inClassFile(Class<?> owner, String member) {
    return byClass
        .computeIfAbsent(
            owner, type -> ClassFiles.mentions(type, "RuntimeInvisible") ? read(type) : Set.of())
        .contains(member);
  }

  private static Set<String> read(Class<?> type) {
    ClassNode file = ClassFiles.read(type);
    Set<String> members = new HashSet<>();
    for (FieldNode field : file.fields) {
      if (marked(field.invisibleAnnotations, field.invisibleTypeAnnotations)) {
        members.add(field.name);
      }
    }
    for (MethodNode method : file.methods) {
      if (method.desc.startsWith("()")
          && marked(method.invisibleAnnotations, method.invisibleTypeAnnotations)) {
        members.add(method.name + "()");
      }
    }
    return members;
  }

  private static boolean marked(
      @Nullable List<AnnotationNode> onMember, @Nullable List<TypeAnnotationNode> onTypes) {
    return Stream.concat(each(onMember), each(onTypes).filter(Nullness::isOnWholeType))
        .anyMatch(annotation -> annotation.desc.endsWith("/Nullable;"));
  }

  /** An annotation on a type argument, as in a list of nullable strings, has a path. */
  private static boolean isOnWholeType(TypeAnnotationNode annotation) {
    int sort = new TypeReference(annotation.typeRef).getSort();
    return annotation.typePath == null
        && (sort == TypeReference.FIELD || sort == TypeReference.METHOD_RETURN);
  }
}
