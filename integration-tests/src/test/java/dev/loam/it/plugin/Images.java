package dev.loam.it.plugin;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The controller's images, as the guide says to build them. */
final class Images {
  private Images() {}

  /** Returns the guide's first block of code in a language. */
  static String guide(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Io.read(Built.ROOT.resolve("docs/controller.md")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  /** Unpacks an image's layers, and returns what its entry point prints for --help. */
  static String help(Path image, Path root) {
    new Run(
            Io.directory(root),
            Map.of(),
            "sh",
            "-c",
            "tar xf \"$0\" && for layer in *.tar.gz; do tar xf \"$layer\"; done",
            image)
        .expect(0);
    List<Value> entryPoint =
        Json.parse(Io.read(root.resolve("config.json"))).get("config").get("Entrypoint").elements();
    return new Run(
            root,
            Map.of(),
            entryPoint.get(0).asString(),
            root + entryPoint.get(1).asString(),
            "--help")
        .expect(0)
        .out();
  }
}
