package dev.loam.engine.binding;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A sealed interface or class, with one member per variant, of which exactly one is set. */
final class SealedStructure implements Structure {
  private final Class<?> type;
  private final List<Slot> slots = new ArrayList<>();

  private SealedStructure(Class<?> type) {
    this.type = type;
    for (Class<?> variant : type.getPermittedSubclasses()) {
      slots.add(
          new Slot(
              variant.getSimpleName(),
              variant,
              List.of(variant),
              instance -> variant.isInstance(instance) ? instance : null,
              true,
              null));
    }
  }

  static Optional<Structure> of(Class<?> type) {
    return type.isSealed() && Modifier.isAbstract(type.getModifiers())
        ? Optional.of(new SealedStructure(type))
        : Optional.empty();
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
  public Object construct(List<@Nullable Object> values) {
    return values.stream()
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("none of its variants is set"));
  }
}
