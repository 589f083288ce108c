package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BreakingChangesTest {
  private static Schema.Builder object(Attribute.Builder... attributes) {
    Schema.Builder schema = Schema.builder();
    Stream.of(attributes).forEach(schema::add);
    return schema;
  }

  private static Value promises(long version, Attribute.Builder... attributes) {
    return promises(version, object(attributes), object());
  }

  private static Value promises(long version, Schema.Builder schema, Schema.Builder identity) {
    Schema none = Schema.builder().build();
    ResourceType type =
        new ResourceType(
            "p_it",
            schema.build(),
            version,
            identity.build(),
            0,
            Duration.ZERO,
            state -> Duration.ZERO,
            Set.of(ResourceType.Ability.IMPORT),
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

  private static List<String> breaks(Schema.Builder before, Schema.Builder after) {
    Value recorded = Json.parse(Json.print(promises(0, before, object())));
    return new BreakingChanges(recorded, promises(0, after, object())).list(false);
  }

  private static Constraint range(long min, long max) {
    return Constraint.range(BigDecimal.valueOf(min), BigDecimal.valueOf(max));
  }

  private static Constraint oneOf(Object... values) {
    return Constraint.oneOf(Stream.of(values).map(Value::fromJava).toList());
  }

  static Stream<Arguments> looseAndTight() {
    Constraint any = Constraint.of("", value -> true);
    return Stream.of(
        arguments(Type.NUMBER, range(1, 9), range(2, 9), "has changed its minimum from 1 to 2"),
        arguments(
            Type.map(Type.list(Type.NUMBER)),
            range(1, 9),
            range(1, 8),
            "has changed its maximum from 9 to 8"),
        arguments(Type.NUMBER, range(1, 9), oneOf(1, 9), "now allows only [1, 9]"),
        arguments(Type.STRING, any, Constraint.size(0, 5), "now has the maximum length 5"),
        arguments(
            Type.set(Type.STRING),
            Constraint.size(0, 5),
            Constraint.size(1, 5),
            "has changed its minimum length from 0 to 1"),
        arguments(Type.list(Type.STRING), oneOf("a", "b"), oneOf("a"), "no longer allows [\"b\"]"),
        arguments(Type.STRING, Constraint.matches("[a-z]"), oneOf("a"), "now allows only [\"a\"]"),
        arguments(Type.STRING, any, Constraint.matches("a+"), "now has the pattern \"^(?:a+)$\""),
        arguments(
            Type.STRING,
            any,
            Constraint.of("must be odd", value -> true),
            "has a new rule: must be odd"));
  }

  @ParameterizedTest
  @MethodSource("looseAndTight")
  void aTightenedConstraintIsABreakAtAnyDepthAndALoosenedOneIsNot(
      Type type, Constraint loose, Constraint tight, String how) {
    Function<Constraint, Schema.Builder> with =
        rule -> object(rules(Attribute.of("a", type).constraint(rule)));
    assertThat(breaks(with.apply(loose), with.apply(tight)))
        .containsExactly("resource type p_it: rules.a " + how);
    assertThat(breaks(with.apply(tight), with.apply(loose))).isEmpty();
    assertThat(breaks(with.apply(tight), with.apply(tight))).isEmpty();
  }

  @Test
  void aRuleAcrossAttributesIsABreakOnlyIfAValidConfigurationFailsIt() {
    Supplier<Schema.Builder> ab = () -> object(text("a"), text("b"));
    Supplier<Schema.Builder> abc = () -> ab.get().add(text("c"));
    Constraint oneOfAb = Constraint.exactlyOneOf("a", "b");
    Constraint oneOfAbc = Constraint.exactlyOneOf("a", "b", "c");
    assertThat(breaks(ab.get(), ab.get().constraint(oneOfAb)))
        .containsExactly("resource type p_it has a new rule: exactly one of a, b must be set");
    assertThat(breaks(abc.get().constraint(oneOfAb), abc.get().constraint(oneOfAbc))).hasSize(1);
    assertThat(breaks(ab.get(), abc.get().constraint(Constraint.allOrNoneOf("b", "c")))).hasSize(1);

    assertThat(breaks(ab.get().constraint(oneOfAb), abc.get().constraint(oneOfAbc))).isEmpty();
    assertThat(breaks(object(text("a").required()), ab.get().constraint(oneOfAb))).isEmpty();
    assertThat(
            breaks(
                ab.get().constraint(oneOfAb),
                ab.get().constraint(Constraint.atMostOneOf("b", "a"))))
        .isEmpty();
  }

  @Test
  void aChangedIdentityNeedsAnUpgradeEvenInAMajorVersion() {
    Schema.Builder both = object(text("a"), text("b"));
    Value before = promises(0, both, both);
    assertThat(new BreakingChanges(before, promises(0, both, object(text("a")))).list(true))
        .singleElement()
        .asString()
        .contains("another identity", "upgrade");
    assertThat(new BreakingChanges(before, promises(1, both, object(text("a")))).list(true))
        .isEmpty();
    assertThat(new BreakingChanges(promises(0, both, object()), before).list(false)).isEmpty();
  }

  @Test
  void aTypeThatHasHadAnUpgradeCanNeverLoseItsIdentity() {
    Schema.Builder one = object(text("a"));
    assertThat(new BreakingChanges(promises(1, one, one), promises(2, one, object())).list(true))
        .singleElement()
        .asString()
        .contains("has lost its identity");
    assertThat(new BreakingChanges(promises(0, one, one), promises(0, one, object())).list(true))
        .isEmpty();
  }

  @Test
  void aRenameOrAMoveNeedsAnUpgradeEvenInAMajorVersionAndARemovalDoesNot() {
    Value before = promises(0, text("a"), rules(text("port")));
    assertThat(new BreakingChanges(before, promises(0, text("b"), rules(text("port")))).list(true))
        .singleElement()
        .asString()
        .contains("has lost a and gained b");
    assertThat(
            new BreakingChanges(before, promises(0, text("a"), text("port"), rules(text("x"))))
                .list(true))
        .singleElement()
        .asString()
        .contains("has lost rules.port and gained port, rules.x");
    assertThat(new BreakingChanges(before, promises(1, text("b"), rules(text("port")))).list(true))
        .isEmpty();
    assertThat(new BreakingChanges(before, promises(0, rules(text("port")))).list(true)).isEmpty();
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
        .anyMatch(line -> line.contains("b is required, and no upgrade"));
    assertThat(new BreakingChanges(before, promises(1, text("b").required())).list(true)).isEmpty();
  }

  @Test
  void aSecretIsNeverUncoveredEvenByAMajorVersionWithAnUpgrade() {
    Value before = promises(0, text("a").sensitive(), rules(text("b").sensitive()));
    assertThat(new BreakingChanges(before, promises(1, text("a"), rules(text("b")))).list(true))
        .containsExactly(
            "resource type p_it: a is no longer secret, so plans would show its stored values",
            "resource type p_it: rules.b is no longer secret, so plans would show its stored"
                + " values");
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
