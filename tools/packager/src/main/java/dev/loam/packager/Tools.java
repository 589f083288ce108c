package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Runs the programs that a release needs. */
final class Tools {
  private Tools() {}

  /** Returns what a program printed, or fails with it. */
  static String run(List<String> command, String input) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw Failure.of(command.get(0) + " failed", printed.strip());
    }
    return printed;
  }
}
