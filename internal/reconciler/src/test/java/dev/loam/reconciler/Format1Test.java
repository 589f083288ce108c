package dev.loam.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Uris;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.Target;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What a record of format 1 means to the rule for destruction. */
class Format1Test {
  private static ResourceRecord record(String target, String configDigest, boolean imported) {
    String object =
        """
        {"schema_version": 0, "state": "{}", "private": "", "identity_version": 0, "identity": "null", "tainted": false}\
        """;
    return RecordJson.parse(
        """
        {"format": 1, "type": "t", "provider": "p", "provider_version": "", "target": {"url": %s},
         "config_digest": "%s", "depends_on": [], "protect": false, "on_remove": "destroy", "sensitive": [],
         "current": %s, "deposed": [], "original": %s, "digest_key": "k"}\
        """
            .formatted(Value.of(target), configDigest, object, imported ? object : null),
        "a test");
  }

  @Test
  void onlyAnImportThatNeverConvergedIsUnconfirmed() {
    assertThat(record("", "", true).isUnconfirmed()).isTrue();
    assertThat(record("", "d", true).isUnconfirmed()).isFalse();
    assertThat(record("", "", false).isUnconfirmed()).isFalse();
  }

  @Test
  void aUriInATargetIsUnchangedAlthoughItsNormalFormIsNew() {
    Schema settings =
        Schema.builder()
            .add(Attribute.of("url", Type.STRING).identifiesTarget().equivalence(Uris.EQUIVALENCE))
            .build();
    Function<String, Target> at =
        url -> new Target(settings, Value.object(Map.of("url", Value.of(url))), Value.of("/"));
    ResourceRecord stored = record("\"https null a.example 443 / null null\"", "d", false);
    assertThat(at.apply("https://a.example:443/").changesFrom(stored, Set.of())).isEmpty();
    assertThat(at.apply("https://b.example:443/").changesFrom(stored, Set.of())).hasSize(1);
  }
}
