package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.launcher.Launcher;
import dev.loam.schema.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes the programs that start the JVM. */
final class Launchers {
  private Launchers() {}

  static void plugin(Path home, String program, List<String> jvmOptions) throws IOException {
    script(home, home.resolve(program), ".", "-Dloam.provider=\"$_home/lib/provider\"");
    if (!jvmOptions.isEmpty()) {
      Directories.write(
          home.resolve("lib/jvm.options"),
          jvmOptions.stream().map(option -> Value.of(option) + "\n").collect(joining()));
    }
  }

  static void command(Path home) throws IOException {
    script(home, home.resolve("bin/loam"), "..", "");
  }

  private static void script(Path home, Path file, String wayHome, String bundle)
      throws IOException {
    Directories.write(
        file,
        resource("launcher.sh")
            .replace("@PROGRAM@", file.getFileName().toString())
            .replace("@HOME@", wayHome)
            .replace("@BUNDLE@", bundle));
    for (String part : List.of("cache.sh", "share.sh")) {
      Directories.write(home.resolve("lib").resolve(part), resource(part));
    }
    if (!file.toFile().setExecutable(true, false)) {
      throw new IOException("cannot make " + file + " executable");
    }
  }

  /**
   * Writes the JDK's own application launcher with its configuration. A batch file would not do:
   * cmd.exe ends on Ctrl-C, and killing it would leave the JVM running.
   */
  static void windows(Path home, String program, Jdk jdk, List<String> jvmOptions)
      throws IOException {
    Files.write(home.resolve(program + ".exe"), jdk.applicationLauncher());
    Stream<String> application =
        Stream.of(
                Stream.of("app.mainclass=" + Launcher.class.getName()),
                Files.exists(home.resolve("runtime"))
                    ? Stream.<String>empty()
                    : Stream.of("app.runtime=" + jdk.home()),
                Directories.files(home.resolve("lib/runtime")).keySet().stream()
                    .map(jar -> "app.classpath=$ROOTDIR\\lib\\runtime\\" + jar))
            .flatMap(lines -> lines);
    Stream<String> options =
        Stream.of(
                List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData",
                    "-XX:+DisplayVMOutputToStderr",
                    "-Xlog:disable",
                    "-Xlog:all=warning:stderr",
                    "-Dfile.encoding=UTF-8",
                    "--enable-native-access=ALL-UNNAMED",
                    "-Dloam.program=" + program,
                    "-Dloam.provider=$ROOTDIR\\lib\\provider"),
                jvmOptions)
            .flatMap(List::stream)
            .map(option -> "java-options=" + option);
    Directories.write(
        home.resolve("app").resolve(program + ".cfg"),
        Stream.of(Stream.of("[Application]"), application, Stream.of("", "[JavaOptions]"), options)
            .flatMap(lines -> lines)
            .collect(joining("\r\n", "", "\r\n")));
  }

  static String resource(String name) throws IOException {
    try (InputStream text = requireNonNull(Launchers.class.getResourceAsStream(name))) {
      // A checkout on Windows may have changed the line ends.
      return new String(text.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }
}
