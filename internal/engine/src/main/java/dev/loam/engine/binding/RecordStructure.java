package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record, whose components are its members. */
final class RecordStructure implements Structure {
  private final List<Slot> slots = new ArrayList<>();
  private final Constructor<?> constructor;

  RecordStructure(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] parameters =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    constructor =
        Binding.attempt(AttributePath.ROOT, () -> type.getDeclaredConstructor(parameters));
    constructor.setAccessible(true);
    Nullness nullness = new Nullness();
    for (RecordComponent component : components) {
      String name = component.getName();
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      Field field = Binding.attempt(AttributePath.ROOT, () -> type.getDeclaredField(name));
      List<AnnotatedElement> declarations =
          new ArrayList<>(List.of(component, field, constructor.getParameters()[slots.size()]));
      declarations.addAll(Reflection.accessors(type, name));
      slots.add(
          new Slot(
              name,
              component.getGenericType(),
              declarations,
              instance -> accessor.invoke(instance),
              nullness.isNullable(accessor) || nullness.isNullable(field),
              null));
    }
  }

  @Override
  public Class<?> declaration() {
    return constructor.getDeclaringClass();
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  @Override
  public Object construct(List<@Nullable Object> values) throws ReflectiveOperationException {
    Object[] arguments = values.toArray();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] == null) {
        arguments[i] = slots.get(i).zero();
      }
    }
    return constructor.newInstance(arguments);
  }
}
