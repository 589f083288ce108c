package dev.loam.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Asset;
import dev.loam.api.Document;
import dev.loam.api.Provider;
import dev.loam.fixtures.AdHoc;
import dev.loam.it.world.MergePatch;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** The examples on documents, at work. */
class DocumentsTest {
  private final Machines machines = new Machines();
  private final TypedMachines typed = new TypedMachines();
  private final Provider provider =
      new AdHoc(
          "cloud",
          registry -> {
            registry
                .resource("machine", Machines.class, () -> machines)
                .export(
                    spec ->
                        Asset.of(spec.settings().reveal())
                            .withName("//cloud.example.com/machines/" + spec.name()));
            registry.resource("typed", TypedMachines.class, () -> typed);
          });

  private static Map<String, Object> machine(Map<String, Object> config) {
    return Map.of(
        "name",
        "a",
        "settings",
        Map.of("amazonec2Config", config),
        "sensitive_settings",
        Map.of("token", "hush"));
  }

  @Test
  void declaredPlacesReplaceAndAreKeptSecret() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, provider)) {
      TestResource it = scenario.resource("cloud_machine");
      it.apply(machine(Map.of("zone", "b", "size", 1)));
      it.expectPlan(machine(Map.of("zone", "b", "size", 2)), Planned.UPDATE);
      it.expectPlan(machine(Map.of("zone", "c", "size", 1)), Planned.REPLACE);
      it.expectError(
          machine(Map.of("secretKey", "oops")),
          "amazonec2Config.secretKey is secret; set it only in sensitive_settings");

      machines.api.get("a").put("token", "rotated by someone else");
      it.expectPlan(Planned.UPDATE);
    }
  }

  @Test
  void aSealedInterfaceTakesOneDriver() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, provider)) {
      TestResource it = scenario.resource("cloud_typed");
      assertThat(
              it.apply(Map.of("name", "a", "driver", Map.of("virtualbox", Map.of())))
                  .get("driver")
                  .get("virtualbox")
                  .get("memory"))
          .isEqualTo(Value.of(1024));
      it.expectPlan(
          Map.of(
              "name",
              "a",
              "driver",
              Map.of(
                  "amazonec2", Map.of("instance_type", "t2", "zone", "b", "secret_key", "hush"))),
          Planned.REPLACE);
    }
  }

  @Test
  void whatSomeoneElseAddsToAListShowsNoKeyThatTheUserDidNotSet() {
    Map<String, Object> theirs = Map.of("name", "b", "password", "hush");
    Document observed =
        Document.of(Map.of("none", List.of(), "some", List.of(Map.of("name", "a")), "text", "x"))
            .observe(
                Map.of(
                    "none",
                    List.of(theirs),
                    "some",
                    List.of(Map.of("name", "a"), theirs),
                    "text",
                    theirs),
                new TestContext());
    assertThat(observed)
        .hasToString(
            "{\"none\": [{}], \"some\": [{\"name\": \"a\"}, {\"name\": \"b\"}], \"text\": {}}");
  }

  @Provide
  Arbitrary<Map<String, Object>> objects() {
    return objects(3);
  }

  private static Arbitrary<Map<String, Object>> objects(int depth) {
    Arbitrary<Object> leaves =
        Arbitraries.of(
            "x",
            "y",
            true,
            false,
            1,
            List.of(),
            List.of(1, 2),
            List.of(2, 1),
            List.of(Map.of("a", 1)));
    return Arbitraries.maps(
            Arbitraries.of("a", "b", "c.d"),
            depth == 0
                ? leaves
                : Arbitraries.oneOf(leaves, objects(depth - 1).map(map -> (Object) map)))
        .ofMaxSize(3);
  }

  @Property(seed = "7", tries = 300)
  void aPatchLeadsFromOneDocumentToTheOtherAndAServerThatTookItShowsNoDrift(
      @ForAll("objects") Map<String, Object> from, @ForAll("objects") Map<String, Object> to) {
    Document before = Document.of(from);
    Document after = Document.of(to);
    TestContext context = new TestContext();
    assertThat(before.observe(from, context)).isEqualTo(before);
    Value patched =
        MergePatch.apply(Value.fromJava(from), Value.fromJava(after.revealPatchFrom(before)));
    assertThat(withoutEmptied(patched, Value.fromJava(to))).isEqualTo(Value.fromJava(to));
    assertThat(after.observe(patched.with("added", Value.of(1)).entries(), context))
        .isEqualTo(after);
    assertThat(after.observe(Map.of(), context).equals(after)).isEqualTo(to.isEmpty());
  }

  /** A patch removes only tracked keys, so it leaves the objects that they were in. */
  private static Value withoutEmptied(Value patched, Value wanted) {
    if (!patched.hasEntries()) {
      return patched;
    }
    Function<String, Value> inWanted =
        key -> wanted.hasEntries() ? wanted.get(key) : Value.fromJava(null);
    Map<String, Value> entries = new HashMap<>(patched.entries());
    entries.replaceAll((key, entry) -> withoutEmptied(entry, inWanted.apply(key)));
    entries
        .entrySet()
        .removeIf(
            entry ->
                inWanted.apply(entry.getKey()).isNull()
                    && entry.getValue().equals(Value.object(Map.of())));
    return Value.object(entries);
  }
}
