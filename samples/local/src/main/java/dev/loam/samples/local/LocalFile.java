package dev.loam.samples.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Watchable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.Description;
import dev.loam.api.model.ExactlyOneOf;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A file, with the schema and the results of hashicorp/local's {@code local_file}. */
@Description("A file on the local disk. One whose content has been changed counts as gone.")
final class LocalFile implements Watchable<LocalFile.Spec, Checksums> {
  @ExactlyOneOf({"content", "sensitiveContent", "contentBase64", "source"})
  record Spec(
      @Description("Where to write. It is overwritten, and its directories are made.")
          Path filename,
      @Description("The content, as text.") Optional<String> content,
      @Description("The content, as text that is never shown.")
          @Deprecation("Pass a sensitive value to `content` instead.")
          Optional<Secret<String>> sensitiveContent,
      @Description("The content, as Base64.") Optional<byte[]> contentBase64,
      @Description("A file to copy the content from.") Optional<Path> source,
      @Description("A new file's mode, before the umask.") @Default("0777") Mode filePermission,
      @Description("The same for new directories.") @Default("0777") Mode directoryPermission) {

    byte[] bytes() throws IOException {
      Optional<String> text = content.or(() -> sensitiveContent.map(Secret::reveal));
      Optional<byte[]> given = contentBase64.or(() -> text.map(each -> each.getBytes(UTF_8)));
      return given.isPresent() ? given.get() : Files.readAllBytes(source.orElseThrow());
    }
  }

  private final Disk disk;

  LocalFile(Disk disk) {
    this.disk = disk;
  }

  @Override
  public Checksums create(Spec spec, Context context) throws Exception {
    byte[] bytes;
    OutputStream file;
    try {
      bytes = spec.bytes();
      file = Disk.overwrite(spec.filename(), spec.filePermission(), spec.directoryPermission());
    } catch (IOException e) {
      throw new RejectedException("The file was not written", e);
    }
    try (file) {
      file.write(bytes);
    }
    return Checksums.of(bytes);
  }

  @Override
  public Optional<State<Spec, Checksums>> read(State<Spec, Checksums> last, Context context)
      throws Exception {
    try {
      String id = Checksums.idOf(Files.readAllBytes(last.spec().filename()));
      return id.equals(last.status().id()) ? Optional.of(last) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void delete(State<Spec, Checksums> last, Context context) throws IOException {
    Files.deleteIfExists(last.spec().filename());
  }

  @Override
  public AutoCloseable watch(State<Spec, Checksums> state, Runnable changed) throws IOException {
    return disk.watch(state.spec().filename(), changed);
  }
}
