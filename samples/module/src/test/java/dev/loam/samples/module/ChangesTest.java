package dev.loam.samples.module;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Document;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangesTest {
  private final Changes changes =
      new Changes(
          Snapshot.read(
              """
              {"variables": {"saved": {"value": 1}},
               "configuration": {"root_module": {"variables": {"saved": {}, "brief": {}}}},
               "resource_changes": [
                {"address": "a.gone[\\"MARKER\\"]", "mode": "managed", "change": {"actions": ["delete"]}},
                {"address": "a.replaced", "mode": "managed", "change": {"actions": ["create", "delete"]}},
                {"address": "a.half", "mode": "managed", "action_reason": "replace_because_tainted", "change": {"actions": ["delete", "create"]}},
                {"address": "a.found", "mode": "managed", "change": {"actions": ["no-op"], "importing": {"id": "x"}}}]}
              """));

  @Test
  void whatIsDestroyedOrImportedIsNamedWithoutItsKeys() {
    assertThat(Changes.shown(changes.destroyed())).isEqualTo("a.gone[...], a.replaced");
    assertThat(changes.imported()).containsExactly("a.found");
    assertThat(changes.summary())
        .contains("delete and create a.half")
        .doesNotContain("MARKER", "a.found");
  }

  @Test
  void aSecretGoesOnlyToAVariableThatNoOutputCanShow() {
    changes.check(Document.of(Map.of()).withSecrets(Map.of("brief", "x")));
    assertThatThrownBy(() -> changes.check(Document.of(Map.of()).withSecrets(Map.of("saved", "x"))))
        .hasMessageContaining("sensitive = true");
    assertThatThrownBy(() -> changes.check(Document.of(Map.of("other", 1))))
        .hasMessageContaining("has no variable other");
  }
}
