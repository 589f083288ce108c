package dev.loam.engine.binding;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The few questions that Loam asks of authors' classes, apart from their members. */
public final class Reflection {
  private Reflection() {}

  /**
   * Returns the type arguments with which a class implements a generic interface.
   *
   * @throws DefinitionException if the class leaves any of them open
   */
  public static List<java.lang.reflect.Type> typeArguments(Class<?> type, Class<?> generic) {
    List<java.lang.reflect.Type> found = search(type, generic, Map.of());
    if (found.stream().anyMatch(argument -> argument instanceof TypeVariable)) {
      throw new DefinitionException(
          type.getSimpleName(),
          "it does not say which types it uses for "
              + generic.getSimpleName()
              + "; implement that in a class, with concrete type arguments");
    }
    return found;
  }

  /** Like {@link #typeArguments}, where each must be a plain class. */
  public static List<Class<?>> modelArguments(Class<?> type, Class<?> generic) {
    List<Class<?>> models = new ArrayList<>();
    for (java.lang.reflect.Type argument : typeArguments(type, generic)) {
      if (!(argument instanceof Class<?> model)) {
        throw new DefinitionException(
            type.getSimpleName(),
            argument.getTypeName() + " is not a model; use a record without type parameters");
      }
      models.add(model);
    }
    return models;
  }

  private static List<java.lang.reflect.Type> search(
      java.lang.reflect.Type type,
      Class<?> generic,
      Map<java.lang.reflect.Type, java.lang.reflect.Type> outer) {
    Class<?> raw = raw(type);
    Map<java.lang.reflect.Type, java.lang.reflect.Type> bound = new HashMap<>();
    if (type instanceof ParameterizedType applied) {
      for (int i = 0; i < raw.getTypeParameters().length; i++) {
        java.lang.reflect.Type argument = applied.getActualTypeArguments()[i];
        bound.put(raw.getTypeParameters()[i], outer.getOrDefault(argument, argument));
      }
    }
    if (raw == generic) {
      return Arrays.stream(raw.getTypeParameters())
          .map(variable -> bound.getOrDefault(variable, variable))
          .toList();
    }
    return search(
        Stream.concat(
                Stream.ofNullable(raw.getGenericSuperclass()),
                Arrays.stream(raw.getGenericInterfaces()))
            .filter(parent -> generic.isAssignableFrom(raw(parent)))
            .findFirst()
            .orElseThrow(),
        generic,
        bound);
  }

  /** Returns whether a class is a record or a Kotlin data class, whose members have an order. */
  public static boolean hasComponents(Class<?> type) {
    return type.isRecord() || KotlinStructure.isDataClass(type);
  }

  /** Returns a class and its supertypes outside the JDK, each before its own supertypes. */
  static List<Class<?>> hierarchy(Class<?> type) {
    Set<Class<?>> found = new LinkedHashSet<>();
    addHierarchy(type, found);
    return List.copyOf(found);
  }

  private static void addHierarchy(Class<?> type, Set<Class<?>> found) {
    if (type.getClassLoader() != null) {
      found.remove(type);
      found.add(type);
      if (type.getSuperclass() != null) {
        addHierarchy(type.getSuperclass(), found);
      }
      for (Class<?> parent : type.getInterfaces()) {
        addHierarchy(parent, found);
      }
    }
  }

  /** Returns a class's method of a name with no parameters, and then each that it overrides. */
  static List<Method> accessors(Class<?> type, String name) {
    List<Method> found = new ArrayList<>();
    for (Class<?> owner : hierarchy(type)) {
      for (Method method : owner.getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        if (method.getName().equals(name)
            && method.getParameterCount() == 0
            && !method.isBridge()
            && !Modifier.isStatic(modifiers)
            && (owner == type || !Modifier.isPrivate(modifiers))) {
          found.add(method);
        }
      }
    }
    return found;
  }

  /** Returns the fields, methods and parameters that the author wrote in a class. */
  static List<AnnotatedElement> declarations(Class<?> type) {
    List<AnnotatedElement> found = new ArrayList<>();
    List<Executable> executables = new ArrayList<>();
    try {
      found.addAll(List.of(type.getDeclaredFields()));
      executables.addAll(List.of(type.getDeclaredMethods()));
      executables.addAll(List.of(type.getDeclaredConstructors()));
    } catch (NoClassDefFoundError e) {
      // A base class from a library may name an optional dependency that the provider leaves out.
    }
    for (Executable executable : executables) {
      if (!executable.isSynthetic() && !(executable instanceof Method own && own.isBridge())) {
        found.add(executable);
        if (Arrays.stream(executable.getParameterAnnotations()).anyMatch(on -> on.length > 0)) {
          found.addAll(List.of(executable.getParameters()));
        }
      }
    }
    return found;
  }

  static String capitalized(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  /** Names a model with the class that it is in, since many are called Spec. */
  static String name(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return (outer == null ? "" : outer.getSimpleName() + ".") + type.getSimpleName();
  }

  static Class<?> raw(java.lang.reflect.Type type) {
    return type instanceof ParameterizedType applied
        ? (Class<?>) applied.getRawType()
        : type instanceof Class<?> plain ? plain : Object.class;
  }

  static Class<?> boxed(Class<?> type) {
    return java.lang.invoke.MethodType.methodType(type).wrap().returnType();
  }

  /** Makes an instance of a class that an annotation names, seen as working on any object. */
  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // Callers check its type arguments.
  static <T> T instantiate(Class<?> type, String place) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return (T) constructor.newInstance();
    } catch (InvocationTargetException e) {
      throw new DefinitionException(
          place, "the constructor of " + type.getSimpleName() + " threw " + e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new DefinitionException(
          place,
          "Loam cannot make a "
              + type.getSimpleName()
              + "; give it a constructor with no parameters, and make it static if it is nested");
    }
  }
}
