package dev.loam.it.docs;

import dev.loam.api.Provider;
import dev.loam.api.Registry;

public final class NotesProvider implements Provider {
  @Override
  public String name() {
    return "notes";
  }

  @Override
  public void define(Registry registry) {
    registry.resource("note", Notes.class, Notes::new).idempotentCreate().replaceOnDrift();
  }
}
