package dev.loam.engine.binding;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * An abstract type that Immutables implements, or the class that it generated. The generated
 * builder says which methods are members.
 */
final class ImmutablesStructure implements Structure {
  private interface NewBuilder {
    Object make() throws ReflectiveOperationException;
  }

  private final Class<?> type;
  private final ImmutablesStyle style;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Method> setters = new ArrayList<>();
  private final Nullness nullness = new Nullness();
  private final NewBuilder newBuilder;
  private final Class<?> builder;
  private final Method build;

  private ImmutablesStructure(
      Class<?> type, Class<?> generated, ImmutablesStyle style, Mistakes mistakes) {
    this.type = type;
    this.style = style;
    try {
      newBuilder = newBuilder(generated);
      // A staged builder is declared as its first stage, but is one object with every method.
      builder = newBuilder.make().getClass();
      build =
          accessible(
              builder.getMethod(
                  style.apply("build", style.strip("typeAbstract", type.getSimpleName()))));
    } catch (ReflectiveOperationException e) {
      throw new DefinitionException(
          Reflection.name(type),
          generated.getSimpleName()
              + " has no builder; remove builder = false from @Value.Immutable");
    }
    accessors(type).values().forEach(accessor -> mistakes.run(() -> addMember(accessor)));
  }

  /** Returns the structure of an Immutables type or of its generated class. */
  static Optional<Structure> of(Class<?> type, Mistakes mistakes) {
    boolean written = Modifier.isAbstract(type.getModifiers());
    for (Class<?> declaration : written ? List.of(type) : Reflection.hierarchy(type)) {
      if (mayBeImmutable(declaration)) {
        ImmutablesStyle style = new ImmutablesStyle(declaration);
        Optional<Class<?>> generated = generated(declaration, style);
        if (generated.isPresent() && (written || generated.get() == type)) {
          return Optional.of(
              new ImmutablesStructure(declaration, generated.get(), style, mistakes));
        }
      }
    }
    return Optional.empty();
  }

  /** Spares a sealed interface of records, and the JDK's types, the search for a style. */
  private static boolean mayBeImmutable(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        && !type.isArray()
        && type.getClassLoader() != null
        && (!type.isSealed() || ClassFiles.mentions(type, "org/immutables/value/Value$Immutable"));
  }

  private static Optional<Class<?>> generated(Class<?> type, ImmutablesStyle style) {
    for (String candidate : style.implementations(type)) {
      try {
        Class<?> found = Class.forName(candidate, false, type.getClassLoader());
        if (found != type && type.isAssignableFrom(found)) {
          return Optional.of(found);
        }
      } catch (ClassNotFoundException e) {
        // The next name may be the one.
      }
    }
    return Optional.empty();
  }

  private NewBuilder newBuilder(Class<?> generated) throws ReflectiveOperationException {
    String name = style.strip("typeAbstract", type.getSimpleName());
    boolean inBuilder = Modifier.isPrivate(generated.getModifiers());
    Class<?> owner = inBuilder ? generated.getEnclosingClass() : generated;
    String factory = style.apply(inBuilder ? "newBuilder" : "builder", name);
    Optional<Method> method =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(each -> each.getName().equals(factory) && each.getParameterCount() == 0)
            .findFirst()
            .map(ImmutablesStructure::accessible);
    if (method.isPresent()) {
      return () -> method.get().invoke(null);
    }
    Class<?> own =
        inBuilder
            ? owner
            : Class.forName(
                owner.getName() + "$" + style.apply("typeBuilder", name),
                false,
                owner.getClassLoader());
    // If the author has extended the builder, the generated one refuses to be used alone.
    Constructor<?> constructor =
        accessible(
            Arrays.stream(type.getDeclaredClasses())
                .filter(own::isAssignableFrom)
                .findFirst()
                .orElse(own)
                .getDeclaredConstructor());
    return () -> constructor.newInstance();
  }

  private static <T extends AccessibleObject> T accessible(T member) {
    member.setAccessible(true);
    return member;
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

  private void addMember(Method accessor) {
    String bare = style.strip("get", accessor.getName());
    for (String name :
        List.of(
            accessor.getName(),
            bare.substring(0, 1).toLowerCase(Locale.ROOT) + bare.substring(1))) {
      Optional<Method> setter = setter(name, accessor.getReturnType());
      if (setter.isPresent()) {
        setters.add(accessible(setter.get()));
        accessible(accessor);
        slots.add(
            new Slot(
                name,
                accessor.getGenericReturnType(),
                Reflection.accessors(type, accessor.getName()),
                instance -> accessor.invoke(instance),
                nullness.isNullable(accessor),
                Modifier.isAbstract(accessor.getModifiers()) ? null : () -> defaultOf(accessor)));
        return;
      }
    }
    if (Modifier.isAbstract(accessor.getModifiers())) {
      throw new DefinitionException(
          type.getSimpleName() + "." + accessor.getName(),
          "the builder has no method that sets it; make it an attribute, or give it a body");
    }
  }

  private Optional<Method> setter(String name, Class<?> value) {
    List<String> names =
        Stream.of("init", "addAll", "putAll").map(pattern -> style.apply(pattern, name)).toList();
    return Arrays.stream(builder.getMethods())
        .filter(
            method ->
                names.contains(method.getName())
                    && method.getParameterCount() == 1
                    && method.getParameterTypes()[0].isAssignableFrom(value))
        .min(Comparator.comparingInt(method -> names.indexOf(method.getName())));
  }

  private @Nullable Object defaultOf(Method accessor) {
    Class<?> owner = accessor.getDeclaringClass();
    MethodNode body =
        ClassFiles.read(owner).methods.stream()
            .filter(method -> method.name.equals(accessor.getName()))
            .filter(method -> method.desc.equals(Type.getMethodDescriptor(accessor)))
            .findFirst()
            .orElseThrow();
    return DefaultExpression.evaluate(
        owner,
        body,
        load ->
            load.var > 0
                ? Optional.empty()
                : Optional.of(
                    load.getNext() instanceof MethodInsnNode call
                        ? call.name + "()"
                        : "the instance"),
        type.getSimpleName() + "." + accessor.getName());
  }

  @Override
  public Class<?> declaration() {
    return type;
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  @Override
  public Object construct(List<@Nullable Object> values) throws ReflectiveOperationException {
    Object next = newBuilder.make();
    for (int i = 0; i < values.size(); i++) {
      Slot slot = slots.get(i);
      Object value =
          values.get(i) != null || slot.initial() != null ? values.get(i) : slot.standIn();
      if (value != null) {
        setters.get(i).invoke(next, value);
      }
    }
    return build.invoke(next);
  }
}
