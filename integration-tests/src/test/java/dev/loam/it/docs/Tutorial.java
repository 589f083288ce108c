package dev.loam.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Follows a page of the docs in one shell, as its reader would.
 *
 * <p>An {@code sh} block is run. Each line of a {@code text} block must be in the output of the
 * block before it. Any other block is saved in the file that the paragraph before it ends with, or
 * added to the dependencies if that is {@code pom.xml}.
 */
final class Tutorial {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```");
  private static final String END_OF_BLOCK = "=== end of block ===";

  private Tutorial() {}

  /** Returns all that the page's commands printed. */
  static String follow(String page, Path directory, Map<String, String> environment) {
    StringBuilder script =
        new StringBuilder(
            "set -eo pipefail\nexec 2>&1\ntrap 'kill $(jobs -p) 2>/dev/null || :; wait' EXIT\n");
    List<String> expected = new ArrayList<>();
    for (MatchResult block : BLOCK.matcher(page).results().toList()) {
      String text = block.group(3);
      switch (block.group(2)) {
        case "sh" -> {
          script.append(text).append("echo '" + END_OF_BLOCK + "'\n");
          expected.add("");
        }
        case "text" -> expected.set(expected.size() - 1, text);
        default -> script.append(save(block.group(1), text));
      }
    }
    String printed =
        new Run(
                Io.directory(directory.resolve("work")),
                environment,
                "bash",
                Io.write(directory.resolve("page.sh"), script.toString()))
            .expect(0)
            .out()
            .replaceAll("\u001b\\[[0-9;]*m", "");
    List<String> outputs = List.of(printed.split(END_OF_BLOCK, -1));
    assertThat(expected).isNotEmpty().hasSize(outputs.size() - 1);
    for (int i = 0; i < expected.size(); i++) {
      String output = outputs.get(i);
      expected
          .get(i)
          .lines()
          .filter(line -> !line.equals("..."))
          .forEach(line -> assertThat(output).contains(line));
    }
    return printed;
  }

  private static String save(String file, String text) {
    assertThat(file).as("the file for%n%s", text).isNotNull();
    String command =
        file.equals("pom.xml")
            ? "sed -i '/^  <dependencies>/r /dev/stdin' pom.xml"
            : "mkdir -p \"$(dirname %1$s)\"; cat >%1$s".formatted(file);
    return command + " <<'END_OF_FILE'\n" + text + "END_OF_FILE\n";
  }
}
