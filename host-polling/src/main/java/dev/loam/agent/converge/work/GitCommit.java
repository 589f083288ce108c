package dev.loam.agent.converge.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.variable.Inputs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Git which commit some configuration files are from. */
public final class GitCommit {
  private static final Logger LOG = LoggerFactory.getLogger(GitCommit.class);
  private static final String HEAD = "# branch.oid ";
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private GitCommit() {}

  /**
   * Returns the commit that is checked out, with {@code -dirty} if a file differs from it. It is
   * empty if the files are in no repository, or Git is not installed.
   */
  public static String of(Inputs inputs) {
    try {
      Path real = inputs.path().toRealPath();
      Path directory = Files.isDirectory(real) ? real : requireNonNull(real.getParent());
      List<String> command =
          new ArrayList<>(
              List.of(
                  "git",
                  "--no-optional-locks",
                  "status",
                  "--porcelain=v2",
                  "--branch",
                  "--no-ahead-behind",
                  "--untracked-files=all",
                  "--ignored",
                  "--"));
      (Files.isDirectory(real)
              ? Stream.of("yaml", "yml", "json").map(type -> ":(glob,icase)*." + type)
              : Stream.of(":(literal)" + real.getFileName()))
          .forEach(command::add);
      inputs.variableFiles().stream()
          .map(file -> file.toAbsolutePath().normalize())
          .filter(file -> file.startsWith(inputs.path().toAbsolutePath().normalize()))
          .forEach(file -> command.add(":(exclude,literal)" + file.getFileName()));
      Process git =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      CompletableFuture.delayedExecutor(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .execute(git::destroy);
      try (BufferedReader output = git.inputReader(UTF_8)) {
        List<String> lines = output.lines().toList();
        String mark = lines.stream().allMatch(line -> line.startsWith("#")) ? "" : "-dirty";
        return lines.stream()
            .filter(line -> line.matches(HEAD + "\\p{XDigit}+"))
            .map(line -> line.substring(HEAD.length()) + mark)
            .findFirst()
            .orElse("");
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Cannot ask Git for the commit: {}", e.toString());
      return "";
    }
  }
}
