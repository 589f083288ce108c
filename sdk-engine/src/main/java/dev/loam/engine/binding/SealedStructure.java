package dev.loam.engine.binding;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A sealed interface, with one member per variant, of which exactly one is set. */
final class SealedStructure implements Structure {
  private final List<Slot> slots = new ArrayList<>();

  SealedStructure(Class<?> type) {
    for (Class<?> variant : type.getPermittedSubclasses()) {
      slots.add(
          new Slot(
              variant.getSimpleName(),
              variant,
              variant,
              instance -> variant.isInstance(instance) ? instance : null,
              true,
              null));
    }
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  @Override
  public Object construct(List<@Nullable Object> values) {
    return values.stream()
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("none of its variants is set"));
  }
}
