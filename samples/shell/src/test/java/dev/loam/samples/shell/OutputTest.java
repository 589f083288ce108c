package dev.loam.samples.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputTest {
  @Test
  void aNestedValueOrANumberKeepsItsStoredSpellingUnlessItHasChanged() {
    Map<String, String> stored =
        Map.of("nested", "{\"size\": 2, \"colour\": \"red\"}", "number", "1", "version", "1.1");
    assertThat(
            Output.found(
                "{\"nested\": {\"colour\": \"red\", \"size\": 2}, \"number\": 1.0, \"version\":"
                    + " \"1.1\"}",
                stored))
        .contains(stored);
    assertThat(Output.found("{\"nested\": {\"size\": 3}, \"version\": \"1.10\"}", stored))
        .contains(Map.of("nested", "{\"size\":3}", "version", "1.10"));
  }

  @Test
  void theLastObjectIsTheOutputWhateverComesBefore() {
    assertThat(Output.json("noise { \"\n{\"a\": \"}\"}\n")).contains(Map.of("a", "}"));
    assertThat(Output.json("{\"a\": 1} and more")).isEmpty();
  }

  @Test
  void aSecretIsFoundInNestedJsonAndAShortOneOnlyWhole() {
    Map<String, String> output =
        Output.json(
                "{\"url\": \"x:to\\\"ken@h\", \"all\": {\"k\": \"to\\\"ken\"}, \"pin\": 12,"
                    + " \"size\": 120}")
            .orElseThrow();
    assertThat(Output.withSecrets(output, List.of("to\"ken", "12"), false))
        .containsOnlyKeys("size");
  }
}
