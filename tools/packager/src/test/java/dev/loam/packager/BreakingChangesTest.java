package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BreakingChangesTest {
  private static Value promises(long version, Attribute.Builder... attributes) {
    Schema.Builder schema = Schema.builder();
    Stream.of(attributes).forEach(schema::add);
    Schema none = Schema.builder().build();
    ResourceType type =
        new ResourceType(
            "p_it",
            schema.build(),
            version,
            none,
            0,
            Duration.ZERO,
            state -> Duration.ZERO,
            Set.of(),
            List.of(),
            List.of());
    return SchemaContract.of(
        new ProviderSchema("p", "", none, Map.of("p_it", type), Map.of(), Map.of()));
  }

  private static Attribute.Builder text(String name) {
    return Attribute.of(name, Type.STRING);
  }

  private static Attribute.Builder rules(Attribute.Builder member) {
    return Attribute.nested("rules", Nesting.LIST, Schema.builder().add(member).build());
  }

  @Test
  void whatAReleaseRecordedStillMeansTheSame() throws IOException {
    Value released =
        Json.parse(Files.readAllBytes(Path.of("src/test/resources/stored/1/released.json")))
            .get("types");
    Function<Attribute.Builder, Value> with =
        zone ->
            promises(
                1,
                text("name").required().replaces(),
                zone.defaultValue(Value.of("a")),
                text("key").writeOnly().sensitive(),
                Attribute.of("sizes", Type.map(Type.list(Type.NUMBER))).sensitive().result(),
                Attribute.block("rule", Nesting.SET, Schema.builder().add(text("port")).build()));
    assertThat(
            new BreakingChanges(released, with.apply(text("zone").replacesIf((was, is) -> true)))
                .list(false))
        .isEmpty();
    assertThat(new BreakingChanges(released, with.apply(text("zone").replaces())).list(false))
        .containsExactly("resource type p_it: zone now forces replacement");
  }

  @Test
  void additionsAndLooseningsBreakNothing() {
    assertThat(
            new BreakingChanges(
                    promises(0, text("a").required().replaces()),
                    promises(
                        0, text("a").description("Now optional."), text("b"), text("c").result()))
                .list(false))
        .isEmpty();
  }

  @Test
  void aChangedTypeNeedsAnUpgradeEvenInANewMajorVersion() {
    Value before = promises(1, rules(text("port")), text("gone"));
    assertThat(
            new BreakingChanges(before, promises(1, rules(Attribute.of("port", Type.NUMBER))))
                .list(true))
        .containsExactly(
            "resource type p_it: rules.port has changed from string to number without an upgrade");
    assertThat(
            new BreakingChanges(before, promises(2, rules(Attribute.of("port", Type.NUMBER))))
                .list(false))
        .containsExactly("resource type p_it: gone was removed");
    assertThat(new BreakingChanges(before, promises(0, rules(text("port")))).list(true))
        .singleElement()
        .asString()
        .contains("has lost an upgrade");
  }

  @Test
  void aNewRequiredArgumentNeedsAnUpgradeEvenInAMajorVersion() {
    Value before = promises(0, text("a").required());
    assertThat(new BreakingChanges(before, promises(0, text("b").required())).list(true))
        .singleElement()
        .asString()
        .contains("b is required, and no upgrade");
    assertThat(new BreakingChanges(before, promises(1, text("b").required())).list(true)).isEmpty();
  }

  @Test
  void aFirstDefaultOrAStricterReplacementIsABreakAndTheOppositeIsNot() {
    Value lax = promises(0, text("a"), text("b").replacesIf((was, is) -> false));
    Value strict = promises(0, text("a").defaultValue(Value.of("x")), text("b").replaces());
    assertThat(new BreakingChanges(lax, strict).list(false)).hasSize(2);
    assertThat(
            new BreakingChanges(
                    promises(0, text("a").required(), text("b").replaces()),
                    promises(
                        0,
                        text("a").defaultValue(Value.of("x")),
                        text("b").replacesIf((was, is) -> false)))
                .list(false))
        .isEmpty();
  }

  @Test
  void whatWouldFailOrChangeAWorkingConfigurationIsABreak() {
    Value before =
        promises(
            0, text("a"), text("b"), text("c"), text("d").defaultValue(Value.of("x")), text("e"));
    Value after =
        promises(
            0,
            text("a").required(),
            text("b").result(),
            text("c").replaces(),
            text("d").defaultValue(Value.of("y")),
            text("e").sensitive());
    assertThat(new BreakingChanges(before, after).list(false))
        .map(line -> line.substring("resource type p_it: ".length()))
        .containsExactly(
            "a is newly required",
            "b can no longer be set",
            "c now forces replacement",
            "d has another default, which would change existing objects",
            "e has changed in how secret it is");
  }
}
