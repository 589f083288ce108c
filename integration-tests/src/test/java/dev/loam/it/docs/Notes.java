package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.Resource;
import dev.loam.api.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

final class Notes implements Resource<Notes.Spec, Notes.Status> {
  record Spec(Path path, String text) {}

  record Status(long bytes) {}

  @Override
  public Status create(Spec spec, Context context) throws IOException {
    return new Status(Files.size(Files.writeString(spec.path(), spec.text())));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws IOException {
    Path path = last.spec().path();
    return Files.notExists(path)
        ? Optional.empty()
        : Optional.of(last.withSpec(new Spec(path, Files.readString(path))));
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws IOException {
    Files.deleteIfExists(last.spec().path());
  }
}
