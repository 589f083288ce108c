package com.acme;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NoteTest {
  @TempDir Path directory;

  // Add "TERRAFORM" or "TOFU" to run the same steps under the real program.
  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "AGENT"})
  void aNoteIsWrittenAndRepaired(TestHost host) throws IOException {
    Path file = directory.resolve("hello.txt");
    try (Scenario scenario =
        Scenario.on(host, new MainProvider(), Map.of("directory", directory))) {
      TestResource note = scenario.resource("notes_note");
      note.apply(Map.of("name", "hello", "text", "Hello"));

      Files.writeString(file, "Tampered");
      note.expectPlan(Planned.UPDATE);
      note.apply();
      assertEquals("Hello", Files.readString(file));

      note.expectPlan(Map.of("name", "other"), Planned.REPLACE);
    }
  }
}
