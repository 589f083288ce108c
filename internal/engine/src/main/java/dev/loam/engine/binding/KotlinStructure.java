package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A Kotlin data class, whose primary constructor's properties are its members, or an object, which
 * has none. All of it is read from what Kotlin compiles for Java's callers, so no Kotlin library is
 * needed beside the provider's own.
 */
final class KotlinStructure implements Structure {
  // An internal property's function ends in its module's name, and a value class's in a hash.
  private static final Pattern FIRST_COMPONENT = Pattern.compile("component1([$-].*)?");

  /** Stands for the type of a member whose value class the compiler has erased. */
  interface ValueClass {}

  private final Class<?> type;
  private final List<Slot> slots = new ArrayList<>();
  private final Constructor<?> primary;
  private final KotlinDefaults defaults;

  KotlinStructure(Class<?> type) {
    this.type = type;
    ClassNode file = ClassFiles.read(type);
    List<Field> fields = new ArrayList<>();
    List<MethodNode> components = new ArrayList<>();
    for (MethodNode method : file.methods) {
      if (method.name.matches("component" + (fields.size() + 1) + "([$-].*)?")) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof FieldInsnNode property) {
            components.add(method);
            fields.add(
                Binding.attempt(AttributePath.ROOT, () -> type.getDeclaredField(property.name)));
          }
        }
      }
    }
    Class<?>[] parameters = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
    primary = Binding.attempt(AttributePath.ROOT, () -> type.getDeclaredConstructor(parameters));
    primary.setAccessible(true);
    defaults = new KotlinDefaults(primary, fields);
    Nullness nullness = new Nullness();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      field.setAccessible(true);
      String component = components.get(i).name;
      boolean nullable = nullness.isNullable(field);
      slots.add(
          new Slot(
              field.getName(),
              // The field's type has wildcards where the function's has none.
              component.contains("-")
                  ? ValueClass.class
                  : Reflection.accessors(type, component).get(0).getGenericReturnType(),
              declarations(field, i, component.replaceFirst("component\\d+", "")),
              field::get,
              nullable,
              defaults.of(i, nullable)));
    }
  }

  static boolean isKotlin(Class<?> type) {
    return Arrays.stream(type.getDeclaredAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
  }

  static boolean describes(Class<?> type) {
    return isKotlin(type) && (isDataClass(type) || instance(type).isPresent());
  }

  /** Says how to make a model of a Kotlin class that is not one. */
  static String mend(Class<?> type) {
    // Before Java 17 a class file cannot say that it is sealed.
    return Modifier.isAbstract(type.getModifiers())
        ? "make it a data class, or seal it and compile with jvmTarget 17"
        : "make it a data class";
  }

  static boolean isDataClass(Class<?> type) {
    List<String> methods = Arrays.stream(type.getDeclaredMethods()).map(Method::getName).toList();
    return isKotlin(type)
        && methods.stream().anyMatch(name -> FIRST_COMPONENT.matcher(name).matches())
        && methods.stream().anyMatch(name -> name.matches("copy.*\\$default"));
  }

  private static Optional<Field> instance(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .filter(field -> field.getName().equals("INSTANCE") && field.getType() == type)
        .filter(field -> Modifier.isStatic(field.getModifiers()))
        .findFirst();
  }

  private List<AnnotatedElement> declarations(Field field, int index, String suffix) {
    String name = field.getName();
    List<AnnotatedElement> declarations =
        new ArrayList<>(List.of(primary.getParameters()[index], field));
    // With a value class among the parameters, their annotations are on a synthetic constructor.
    for (Constructor<?> other : type.getDeclaredConstructors()) {
      if (other.isSynthetic()
          && other.getParameterCount() == primary.getParameterCount() + 1
          && Arrays.equals(
              Arrays.copyOf(other.getParameterTypes(), primary.getParameterCount()),
              primary.getParameterTypes())) {
        declarations.add(other.getParameters()[index]);
      }
    }
    // The getter of isOpen, or of any property of a @JvmRecord, has the property's own name.
    declarations.addAll(Reflection.accessors(type, name + suffix));
    declarations.addAll(Reflection.accessors(type, "get" + Reflection.capitalized(name) + suffix));
    return declarations;
  }

  @Override
  public Class<?> declaration() {
    return type;
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  /** The compiler repeats the parameters in {@code copy}, and in overloads of the constructor. */
  @Override
  public List<Parameter> copies() {
    List<?> originals =
        slots.stream()
            .flatMap(slot -> slot.declarations().stream())
            .flatMap(declaration -> Arrays.stream(declaration.getAnnotations()))
            .toList();
    return Stream.<Executable>concat(
            Arrays.stream(type.getDeclaredConstructors()),
            Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.getName().matches("copy([$-].*)?")))
        .flatMap(executable -> Arrays.stream(executable.getParameters()))
        .filter(parameter -> originals.containsAll(List.of(parameter.getAnnotations())))
        .toList();
  }

  @Override
  public boolean keepsNull() {
    return true;
  }

  @Override
  public Object construct(List<@Nullable Object> values) throws ReflectiveOperationException {
    if (slots.isEmpty()) {
      Field instance = instance(type).orElseThrow();
      instance.setAccessible(true);
      return instance.get(null);
    }
    Object[] arguments = values.toArray();
    List<Integer> leftOut = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      Slot slot = slots.get(i);
      if (arguments[i] == null) {
        arguments[i] = slot.standIn();
        if (slot.initial() != null && !slot.nullable()) {
          leftOut.add(i);
        }
      }
    }
    return leftOut.isEmpty()
        ? primary.newInstance(arguments)
        : defaults.construct(arguments, leftOut);
  }
}
