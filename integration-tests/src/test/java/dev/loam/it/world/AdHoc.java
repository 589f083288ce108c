package dev.loam.it.world;

import dev.loam.api.Provider;
import dev.loam.api.Registry;
import java.util.function.Consumer;

/** A provider that one test defines in place. */
public record AdHoc(String name, Consumer<Registry> definition) implements Provider {
  @Override
  public void define(Registry registry) {
    definition.accept(registry);
  }
}
