package dev.loam.engine.binding;

import dev.loam.api.model.Default;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An abstract type that Immutables implements. Its annotations are gone at run time, so the
 * generated builder says which methods are members.
 */
final class ImmutablesStructure implements Structure {
  private static final Pattern GETTER = Pattern.compile("(?:get|is)([A-Z])(.*)");

  private final List<Slot> slots = new ArrayList<>();
  private final List<Method> setters = new ArrayList<>();
  private final Method newBuilder;
  private final Method build;

  ImmutablesStructure(Class<?> type, Class<?> generated) {
    try {
      newBuilder = generated.getDeclaredMethod("builder");
      build = newBuilder.getReturnType().getMethod("build");
    } catch (NoSuchMethodException e) {
      throw new DefinitionException(
          type.getSimpleName(),
          generated.getSimpleName()
              + " has no builder() with a build(); use the default builder style");
    }
    newBuilder.setAccessible(true);
    build.setAccessible(true);
    accessors(type).values().forEach(accessor -> addMember(type, accessor));
  }

  /** Returns the class that Immutables generated for a type, under any of its usual names. */
  static Optional<Class<?>> generatedFor(Class<?> type) {
    if (!Modifier.isAbstract(type.getModifiers()) || type.isArray() || type.isPrimitive()) {
      return Optional.empty();
    }
    String prefix =
        (type.getPackageName().isEmpty() ? "" : type.getPackageName() + ".") + "Immutable";
    String name = type.getSimpleName().replaceFirst("^Abstract", "");
    String outer = type.getEnclosingClass() == null ? "" : type.getEnclosingClass().getSimpleName();
    for (String candidate : List.of(prefix + name, prefix + outer + "$" + name)) {
      try {
        Class<?> found = Class.forName(candidate, false, type.getClassLoader());
        if (type.isAssignableFrom(found)) {
          return Optional.of(found);
        }
      } catch (ClassNotFoundException e) {
        // The next name may be the one.
      }
    }
    return Optional.empty();
  }

  private static Map<String, Method> accessors(Class<?> type) {
    List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
    for (Class<?> owner = type;
        owner != null && owner != Object.class;
        owner = owner.getSuperclass()) {
      methods.addAll(List.of(owner.getDeclaredMethods()));
    }
    Map<String, Method> accessors = new TreeMap<>();
    for (Method method : methods) {
      if (method.getParameterCount() == 0
          && !method.isSynthetic()
          && !Modifier.isStatic(method.getModifiers())) {
        accessors.putIfAbsent(method.getName(), method);
      }
    }
    return accessors;
  }

  private void addMember(Class<?> type, Method accessor) {
    Matcher getter = GETTER.matcher(accessor.getName());
    String bare =
        getter.matches()
            ? getter.group(1).toLowerCase(Locale.ROOT) + getter.group(2)
            : accessor.getName();
    for (String name : List.of(accessor.getName(), bare)) {
      Optional<Method> setter = setter(name, accessor.getReturnType());
      if (setter.isPresent()) {
        setter.get().setAccessible(true);
        setters.add(setter.get());
        boolean hasOwnDefault =
            !Modifier.isAbstract(accessor.getModifiers())
                && !accessor.isAnnotationPresent(Default.class);
        slots.add(
            Structure.slot(
                name, accessor, accessor, hasOwnDefault ? defaultOf(type, accessor) : null));
        return;
      }
    }
    if (Modifier.isAbstract(accessor.getModifiers())) {
      throw new DefinitionException(
          type.getSimpleName() + "." + accessor.getName(),
          "the builder has no method that sets it; use the default builder style");
    }
  }

  private Optional<Method> setter(String name, Class<?> value) {
    String capital = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    List<String> names =
        List.of(name, "set" + capital, "with" + capital, "addAll" + capital, "putAll" + capital);
    return Arrays.stream(newBuilder.getReturnType().getMethods())
        .filter(
            method ->
                names.contains(method.getName())
                    && method.getParameterCount() == 1
                    && method.getParameterTypes()[0].isAssignableFrom(value))
        .min(Comparator.comparingInt(method -> names.indexOf(method.getName())));
  }

  /**
   * Runs a default method on a stand-in that has no other member, so that only a constant succeeds.
   */
  private static @Nullable Object defaultOf(Class<?> type, Method accessor) {
    String place = type.getSimpleName() + "." + accessor.getName();
    if (!type.isInterface()) {
      throw new DefinitionException(
          place,
          "Loam cannot read the @Value.Default of an abstract class; repeat it with @Default, or"
              + " make the type an interface");
    }
    Object standIn =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              throw new DefinitionException(
                  place,
                  "its default depends on "
                      + method.getName()
                      + "(), which a plan may not know; make it an Optional and choose the value in"
                      + " the resource");
            });
    try {
      Class<?> owner = accessor.getDeclaringClass();
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .unreflectSpecial(accessor, owner)
          .invoke(standIn);
    } catch (DefinitionException e) {
      throw e;
    } catch (Throwable e) {
      throw new DefinitionException(place, "its default threw " + e + "; make it a constant");
    }
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  @Override
  public Object construct(List<@Nullable Object> values) throws ReflectiveOperationException {
    Object builder = newBuilder.invoke(null);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i) != null ? values.get(i) : standIn(slots.get(i));
      if (value != null) {
        setters.get(i).invoke(builder, value);
      }
    }
    return build.invoke(builder);
  }

  /** The builder refuses to leave a member out, so one that state lacks is zero or empty text. */
  private static @Nullable Object standIn(Slot slot) {
    if (slot.nullable() || slot.initial() != null) {
      return null;
    }
    return slot.type() == String.class ? "" : slot.zero();
  }
}
