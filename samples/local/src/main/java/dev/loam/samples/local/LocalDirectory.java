package dev.loam.samples.local;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.Watchable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A directory with an exact mode. */
@Description("A directory on the local disk. It is deleted only when it is empty.")
final class LocalDirectory
    implements Updatable<LocalDirectory.Spec, None>,
        Importable<LocalDirectory.Id, LocalDirectory.Spec, None>,
        Findable<LocalDirectory.Spec, None>,
        Watchable<LocalDirectory.Spec, None> {
  record Spec(
      @Description("Where it is. Its parent must exist.") @Replaces Path path,
      @Description("Its mode, regardless of the umask.") @Default("0755") Mode permission) {}

  record Id(Path path) {}

  private final Disk disk;

  LocalDirectory(Disk disk) {
    this.disk = disk;
  }

  @Override
  public None create(Spec spec, Context context) throws IOException {
    try {
      Files.createDirectory(spec.path(), spec.permission().atCreation());
    } catch (IOException e) {
      throw new RejectedException("The directory was not made", e).at("path");
    }
    context.checkpoint(None.NONE);
    return update(spec, State.of(spec, None.NONE), context);
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) throws IOException {
    Files.setPosixFilePermissions(spec.path(), spec.permission().permissions());
    return None.NONE;
  }

  @Override
  public Optional<State<Spec, None>> load(Id id, Context context) throws IOException {
    try {
      var found =
          Files.readAttributes(id.path(), java.nio.file.attribute.PosixFileAttributes.class);
      if (!found.isDirectory()) {
        throw new ProviderException("Something that is not a directory is in the way").at("path");
      }
      return Optional.of(State.of(new Spec(id.path(), new Mode(found.permissions())), None.NONE));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
      throws IOException {
    return load(new Id(last.spec().path()), context);
  }

  @Override
  public Optional<None> find(Spec spec, Context context) throws IOException {
    return load(new Id(spec.path()), context).map(State::status);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) throws IOException {
    Files.deleteIfExists(last.spec().path());
  }

  @Override
  public AutoCloseable watch(State<Spec, None> state, Runnable changed) throws IOException {
    return disk.watch(state.spec().path(), changed);
  }
}
