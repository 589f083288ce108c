package dev.loam.engine.binding;

import dev.loam.schema.AttributePath;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record, whose components are its members. */
final class RecordStructure implements Structure {
  private final List<Slot> slots;
  private final Constructor<?> constructor;

  RecordStructure(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    slots =
        Arrays.stream(components)
            .map(
                component ->
                    Structure.slot(component.getName(), component.getAccessor(), component, null))
            .toList();
    Class<?>[] parameters =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    constructor =
        Binding.attempt(AttributePath.ROOT, () -> type.getDeclaredConstructor(parameters));
    constructor.setAccessible(true);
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
