package dev.loam.engine.binding;

import dev.loam.api.WriteOnly;
import dev.loam.api.spi.ModelClasses;
import dev.loam.schema.AttributePath;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets the HTTP library read models as the host does. It is found as a service. */
public final class HostModelClasses implements ModelClasses {
  @Override
  public Optional<Shape> shapeOf(Class<?> type) {
    return Structure.of(type, new Mistakes())
        .filter(structure -> !(structure instanceof SealedStructure))
        .map(
            structure ->
                new Shape(
                    structure.slots().stream().map(HostModelClasses::member).toList(),
                    values -> structure.construct(withEmpties(structure.slots(), values))));
  }

  private static ModelClasses.Member member(Structure.Slot slot) {
    return new ModelClasses.Member(
        slot.javaName(),
        slot.type(),
        slot.declarations(),
        slot.nullable(),
        isBare(slot) && empty(slot) == null && Optionals.content(slot.type()).equals(slot.type()),
        instance ->
            Binding.attempt(
                    AttributePath.ROOT, () -> Optional.ofNullable(slot.getter().get(instance)))
                .orElse(null));
  }

  private static List<@Nullable Object> withEmpties(
      List<Structure.Slot> slots, List<@Nullable Object> values) {
    List<@Nullable Object> all = new ArrayList<>(values);
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) == null && isBare(slots.get(i))) {
        all.set(i, empty(slots.get(i)));
      }
    }
    return all;
  }

  private static boolean isBare(Structure.Slot slot) {
    return !slot.nullable() && slot.initial() == null;
  }

  private static @Nullable Object empty(Structure.Slot slot) {
    return Stream.of(List.of(), Set.of(), Map.of(), Optional.empty(), WriteOnly.absent())
        .filter(
            each ->
                slot.type() instanceof ParameterizedType
                    && Reflection.raw(slot.type()).isInstance(each))
        .findFirst()
        .orElse(null);
  }
}
