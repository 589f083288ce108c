package dev.loam.samples.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;

/** The name of a role or a database. It reaches SQL only quoted, so any name stays a name. */
@EncodedBy(Identifier.AsText.class)
record Identifier(String text) {
  private static final int MAX_BYTES = 63;

  Identifier {
    // The server would silently cut a longer name, and then it could never be found again.
    if (text.isEmpty() || text.getBytes(UTF_8).length > MAX_BYTES || text.contains("\0")) {
      throw new IllegalArgumentException(
          "must be from 1 to " + MAX_BYTES + " bytes long, with no NUL");
    }
  }

  String quoted() {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  static final class AsText implements Codec<Identifier, String> {
    @Override
    public String encode(Identifier name) {
      return name.text();
    }

    @Override
    public Identifier decode(String text) {
      return new Identifier(text);
    }
  }
}
