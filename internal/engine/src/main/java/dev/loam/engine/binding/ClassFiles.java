package dev.loam.engine.binding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Reads authors' class files, for the annotations and the code that reflection does not show. */
final class ClassFiles {
  private static final int MAJOR_VERSION_OFFSET = 7;

  private ClassFiles() {}

  /** Returns whether a class file holds a name, which is far quicker to learn than to parse it. */
  static boolean mentions(Class<?> type, String name) {
    return bytes(type, type.getName().replace('.', '/'))
        .filter(bytes -> new String(bytes, ISO_8859_1).contains(name))
        .isPresent();
  }

  static ClassNode read(Class<?> type) {
    return find(type, Type.getInternalName(type))
        .orElseThrow(
            () ->
                new DefinitionException(
                    Reflection.name(type),
                    "its class loader has no class file for it; load it from a jar or a"
                        + " directory"));
  }

  /** Returns the class of an internal name, as the loader of {@code from} has it. */
  static Optional<ClassNode> find(Class<?> from, String name) {
    return bytes(from, name)
        .map(
            bytes -> {
              // ASM refuses a version that is newer than itself, though this JVM has accepted it.
              bytes[MAJOR_VERSION_OFFSET] = Opcodes.V17;
              ClassNode node = new ClassNode();
              new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
              return node;
            });
  }

  /** Returns the items of one of ASM's lists, which is null when it has none. */
  static <T> Stream<T> each(@Nullable List<T> list) {
    return list == null ? Stream.empty() : list.stream();
  }

  private static Optional<byte[]> bytes(Class<?> from, String name) {
    URL file = from.getResource("/" + name + ".class");
    if (file == null) {
      return Optional.empty();
    }
    try {
      URLConnection connection = file.openConnection();
      // A build's daemon would otherwise read the jar as it was in an earlier build.
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        return Optional.of(in.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
