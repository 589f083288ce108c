package dev.loam.packager;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** A directory, which a web server may be serving while it is written. */
record DirectoryDestination(Path root) implements Destination {
  @Override
  public Optional<byte[]> read(String path) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(root.resolve(path)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void write(String path, byte[] content) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    Path partial = file.resolveSibling("." + file.getFileName() + ".partial");
    Files.move(Files.write(partial, content), file, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public String name(String path) {
    return root.resolve(path).toString();
  }
}
