package dev.loam.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The answers that no well-behaved plugin gives. */
class PlanAndApplyTest {
  private static final Schema SCHEMA =
      Schema.builder()
          .add(Attribute.of("id", Type.STRING).result())
          .add(Attribute.of("name", Type.STRING))
          .add(
              Attribute.block(
                  "login",
                  Nesting.LIST,
                  Schema.builder().add(Attribute.of("password", Type.STRING).writeOnly()).build()))
          .build();
  private static final ResourceType TYPE =
      new ResourceType(
          "fake_it",
          SCHEMA,
          0,
          Schema.builder().build(),
          0,
          Duration.ZERO,
          state -> Duration.ZERO,
          Set.of(),
          List.of(),
          List.of());
  private static final Wire.Diagnostic ERROR =
      Wire.Diagnostic.newBuilder()
          .setSeverity(Wire.Diagnostic.Severity.ERROR)
          .setSummary("HTTP 500")
          .build();

  private final Plugin plugin = mock(Plugin.class);
  private final PlanAndApply changes =
      new PlanAndApply(
          new PluginSchema(
              Path.of("none"),
              5,
              new ProviderSchema(
                  "fake",
                  "1.0.0",
                  Schema.builder().build(),
                  Map.of("fake_it", TYPE),
                  Map.of(),
                  Map.of()),
              Wire.ServerCapabilities.getDefaultInstance(),
              Type.DYNAMIC),
          plugin);

  private static Value value(String json) {
    return Configs.conform(SCHEMA, Json.parse(json.replace('\'', '"')));
  }

  private static Instance object(String json) {
    return TYPE.absent().withState(value(json));
  }

  private static Wire.DynamicValue wire(String json) {
    return Msgpack.message(value(json), SCHEMA.type());
  }

  private PlannedChange plan(
      String prior, String config, Wire.PlanResourceChange.Response.Builder answer) {
    when(plugin.settingsKnown()).thenReturn(true);
    when(plugin.ask(any(), any(), any(), any(), any())).thenReturn(answer.build());
    return changes.plan(object(prior), value(config), UnaryOperator.identity(), new Call());
  }

  private Applied rename(Wire.ApplyResourceChange.Response.Builder answer) {
    when(plugin.apply(any(), any(), any())).thenReturn(new Plugin.Answer<>(answer.build(), false));
    return changes.apply(
        new ApplyRequest(
            object("{'id': 'a', 'name': 'a'}"),
            object("{'id': 'a', 'name': 'b'}"),
            value("{'name': 'b'}"),
            "key",
            (made, complete) -> {}),
        new Call());
  }

  @Test
  void onlyTheLegacySdkMayPlanAnotherValueThanIsConfigured() {
    var answer =
        Wire.PlanResourceChange.Response.newBuilder()
            .setPlannedState(wire("{'id': 'a', 'name': 'hash'}"));
    assertThatThrownBy(() -> plan("{'id': 'a', 'name': 'a'}", "{'name': 'b'}", answer))
        .hasMessageContainingAll("invalid plan", "name");
    assertThat(
            plan("{'id': 'a', 'name': 'a'}", "{'name': 'b'}", answer.setLegacyTypeSystem(true))
                .planned()
                .state()
                .get("name"))
        .isEqualTo(Value.of("hash"));
  }

  @Test
  void aResultThatBreaksItsPlanIsAnErrorAndIsStored() {
    var answer =
        Wire.ApplyResourceChange.Response.newBuilder()
            .setNewState(wire("{'id': 'a', 'name': 'B'}"));
    Applied applied = rename(answer);
    assertThat(applied.unsettled())
        .singleElement()
        .asString()
        .contains("inconsistent result", "name");
    assertThat(applied.instance().state().get("name")).isEqualTo(Value.of("B"));
    assertThat(rename(answer.setLegacyTypeSystem(true)).unsettled()).isEmpty();
  }

  @Test
  void aFailedLegacyUpdateKeepsThePriorStateUnlessItsIdHasChanged() {
    var answer =
        Wire.ApplyResourceChange.Response.newBuilder()
            .setLegacyTypeSystem(true)
            .addDiagnostics(ERROR);
    assertThat(rename(answer.setNewState(wire("{'id': 'a', 'name': 'b'}"))).instance().state())
        .isEqualTo(value("{'id': 'a', 'name': 'a'}"));
    assertThat(rename(answer.setNewState(wire("{'id': 'b', 'name': 'b'}"))).instance().state())
        .isEqualTo(value("{'id': 'b', 'name': 'b'}"));
  }

  @Test
  void aWriteOnlyValueInsideABlockCanRequireAReplacement() {
    AttributePath password = AttributePath.of("login").index(0).attribute("password");
    String state = "{'id': 'a', 'login': [{}]}";
    var answer =
        Wire.PlanResourceChange.Response.newBuilder()
            .setPlannedState(wire(state))
            .addRequiresReplace(AttributePaths.encode(password))
            .addRequiresReplace(AttributePaths.encode(AttributePath.of("name")));
    assertThat(plan(state, "{'login': [{'password': 'new'}]}", answer).replacedBy())
        .containsExactly(password);
  }
}
