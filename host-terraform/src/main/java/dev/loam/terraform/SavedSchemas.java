package dev.loam.terraform;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Parser;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.launcher.ProviderJars;
import dev.loam.wire.proto.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A provider's schemas as the packager saves them beside its jars, so that a launch reads only the
 * types that it uses. They count only for the same jars and the same declarations.
 */
public final class SavedSchemas {
  private static final String FILE = "schemas.bin";

  private final String outline;
  private final byte[] schema;
  private final byte[] identities;

  private SavedSchemas(CodedInputStream in) throws IOException {
    outline = in.readString();
    schema = in.readByteArray();
    identities = in.readByteArray();
  }

  /**
   * Saves the schemas of the provider in a directory of jars, which has passed the build's checks.
   */
  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]);
    ProviderJars jars = ProviderJars.at(directory);
    ProviderDefinition provider = jars.definitions(outline -> false).get(0);
    try (OutputStream file = Files.newOutputStream(directory.resolveSibling(FILE))) {
      CodedOutputStream out = CodedOutputStream.newInstance(file);
      out.writeInt64NoTag(jars.checksum());
      out.writeStringNoTag(provider.outline().orElseThrow());
      out.writeMessageNoTag(SchemaCalls.schema(provider.schema()));
      out.writeMessageNoTag(SchemaCalls.identities(provider.schema()));
      out.flush();
    }
    // The provider may have started a thread that would keep this process, and so the build,
    // waiting.
    System.exit(0);
  }

  /** Returns those that were saved for a directory of jars, unless those have changed. */
  static Optional<SavedSchemas> read(Path directory, ProviderJars jars) throws IOException {
    Path file = directory.resolveSibling(FILE);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    CodedInputStream in = CodedInputStream.newInstance(Files.readAllBytes(file));
    return in.readInt64() == jars.checksum() ? Optional.of(new SavedSchemas(in)) : Optional.empty();
  }

  boolean areFor(String declared) {
    return outline.equals(declared);
  }

  Wire.GetProviderSchema.Response schema() {
    return parse(Wire.GetProviderSchema.Response.parser(), schema);
  }

  Wire.GetResourceIdentitySchemas.Response identities() {
    return parse(Wire.GetResourceIdentitySchemas.Response.parser(), identities);
  }

  private static <T> T parse(Parser<T> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
