package com.acme;

import dev.loam.api.Context;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Replaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Users set the members of {@link Spec}, and get those of {@link Status} back. */
@Description("A note, kept in a file.")
final class Note implements Updatable<Note.Spec, Note.Status> {
  record Spec(
      @Description("The note's name.") @Replaces @Matches("[a-z0-9-]+") String name,
      @Description("What it says.") @Default("") String text) {}

  record Status(@Description("Its size in bytes.") long size) {}

  private final Path directory;

  Note(Path directory) {
    this.directory = directory;
  }

  @Override
  public Status create(Spec spec, Context context) throws IOException {
    Files.createDirectories(directory);
    return new Status(Files.size(Files.writeString(file(spec), spec.text())));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws IOException {
    Path file = file(last.spec());
    try {
      Spec found = new Spec(last.spec().name(), Files.readString(file));
      return Optional.of(State.of(found, new Status(Files.size(file))));
    } catch (NoSuchFileException e) {
      // Empty means that it is gone for certain. Any other failure must stay an exception.
      return Optional.empty();
    }
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) throws IOException {
    return create(spec, context);
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws IOException {
    Files.deleteIfExists(file(last.spec()));
  }

  private Path file(Spec spec) {
    return directory.resolve(spec.name() + ".txt");
  }
}
