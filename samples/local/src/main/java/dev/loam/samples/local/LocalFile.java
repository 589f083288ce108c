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
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/**
 * A file with given content. It has the schema and the results of hashicorp/local's {@code
 * local_file}.
 */
@Description("A file on the local disk. One whose content has been changed counts as gone.")
final class LocalFile implements Watchable<LocalFile.Spec, LocalFile.Status> {
  @ExactlyOneOf({"content", "sensitiveContent", "contentBase64", "source"})
  record Spec(
      @Description(
              "Where to write. Missing directories are made, and a file that is there is"
                  + " overwritten.")
          Path filename,
      @Description("The content, as text.") Optional<String> content,
      @Description("The content, as text that is never shown.")
          @Deprecation("Pass a sensitive value to `content` instead.")
          Optional<Secret<String>> sensitiveContent,
      @Description("The content, as Base64.") Optional<byte[]> contentBase64,
      @Description("A file to copy the content from.") Optional<Path> source,
      @Description("The mode of a new file, before the umask.") @Default("0777")
          Mode filePermission,
      @Description("The mode of new directories, before the umask.") @Default("0777")
          Mode directoryPermission) {}

  record Status(
      String id,
      String contentMd5,
      String contentSha1,
      String contentSha256,
      String contentSha512,
      String contentBase64sha256,
      String contentBase64sha512) {}

  private final Disk disk;

  LocalFile(Disk disk) {
    this.disk = disk;
  }

  @Override
  public Status create(Spec spec, Context context) throws Exception {
    byte[] bytes;
    OutputStream file;
    try {
      bytes =
          spec.source().isPresent()
              ? Files.readAllBytes(spec.source().get())
              : spec.contentBase64()
                  .orElseGet(
                      () ->
                          spec.content()
                              .orElseGet(() -> spec.sensitiveContent().orElseThrow().reveal())
                              .getBytes(UTF_8));
      file = Disk.overwrite(spec.filename(), spec.filePermission(), spec.directoryPermission());
    } catch (IOException e) {
      throw new RejectedException("The file was not written", e);
    }
    try (file) {
      file.write(bytes);
    }
    byte[] sha256 = digest("SHA-256", bytes);
    byte[] sha512 = digest("SHA-512", bytes);
    HexFormat hex = HexFormat.of();
    String sha1 = hex.formatHex(digest("SHA-1", bytes));
    return new Status(
        sha1,
        hex.formatHex(digest("MD5", bytes)),
        sha1,
        hex.formatHex(sha256),
        hex.formatHex(sha512),
        Base64.getEncoder().encodeToString(sha256),
        Base64.getEncoder().encodeToString(sha512));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws Exception {
    try {
      String sha1 =
          HexFormat.of().formatHex(digest("SHA-1", Files.readAllBytes(last.spec().filename())));
      return sha1.equals(last.status().id()) ? Optional.of(last) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws IOException {
    Files.deleteIfExists(last.spec().filename());
  }

  @Override
  public AutoCloseable watch(State<Spec, Status> state, Runnable changed) throws IOException {
    return disk.watch(state.spec().filename(), changed);
  }

  private static byte[] digest(String algorithm, byte[] bytes) throws NoSuchAlgorithmException {
    return MessageDigest.getInstance(algorithm).digest(bytes);
  }
}
