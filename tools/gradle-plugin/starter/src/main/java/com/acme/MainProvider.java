package com.acme;

import dev.loam.api.Connected;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.IdentifiesTarget;
import java.nio.file.Path;

/** Declares what this provider offers. It is named in META-INF/services. */
@Description("Keeps notes in a directory.")
public final class MainProvider implements Provider {
  record Settings(
      @Description("Where the notes are.") @IdentifiesTarget @Default("notes") Path directory) {}

  @Override
  public String name() {
    return "notes";
  }

  @Override
  public void define(Registry registry) {
    // The client is whatever your resources talk to. Here it is just a directory.
    Connected<Path> client = registry.connect(Settings.class, Settings::directory);
    // A note holds nothing but its arguments. Leave replaceOnDrift out for a type that holds data.
    client.resource("note", Note.class, Note::new).idempotentCreate().replaceOnDrift();
  }
}
