package dev.loam.terraform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.schema.Value;
import dev.loam.wire.proto.Wire;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever goes wrong, Terraform must be left with a state that loses no object. */
class ResourceCallsTest {
  private final ProviderSchema schema = InJvm.of(new LabProvider()).get(0).schema();
  private final ResourceType type = schema.resource("lab_thing");
  private final Instance thing =
      type.absent().withState(Configs.conform(type.schema(), Value.fromJava(Map.of("name", "a"))));
  private final Lifecycle lifecycle = mock();
  private final Exchange exchange = new Exchange(lifecycle, new Call(), new WarningSummaries());

  @BeforeEach
  void describe() {
    when(lifecycle.schema()).thenReturn(schema);
  }

  private Wire.ReadResource.Response read(boolean deferralAllowed) {
    return ResourceCalls.read(
        exchange,
        Wire.ReadResource.Request.newBuilder()
            .setTypeName(type.name())
            .setCurrentState(exchange.state(thing))
            .setClientCapabilities(
                Wire.ClientCapabilities.newBuilder().setDeferralAllowed(deferralAllowed))
            .build());
  }

  @Test
  void aFailedReadKeepsTheState() {
    when(lifecycle.read(any(), any())).thenThrow(Failure.of("Cannot read", "503"));
    Wire.ReadResource.Response response = read(false);
    assertThat(response.getNewState()).isEqualTo(exchange.state(thing));
    assertThat(response.getDiagnostics(0).getSeverity()).isEqualTo(Wire.Diagnostic.Severity.ERROR);
  }

  @Test
  void aReadUnderUnknownSettingsIsDeferredOrElseWarnedOf() {
    when(lifecycle.read(any(), any())).thenThrow(Failure.settingsUnknown("lab"));
    assertThat(read(true).getDeferred().getReason())
        .isEqualTo(Wire.Deferred.Reason.PROVIDER_CONFIG_UNKNOWN);
    assertThat(read(false).getDiagnostics(0).getSummary()).isEqualTo("Not refreshed");
  }

  @Test
  void aCreateThatFailsHalfWayReturnsWhatItMadeWithItsError() {
    when(lifecycle.apply(any(), any()))
        .thenReturn(Applied.failed(thing, Failure.of("Cannot create", "the second step failed")));
    Wire.ApplyResourceChange.Response response =
        ResourceCalls.apply(
            exchange,
            Wire.ApplyResourceChange.Request.newBuilder()
                .setTypeName(type.name())
                .setPlannedState(exchange.state(thing))
                .setConfig(exchange.state(thing))
                .build());
    assertThat(response.getNewState()).isEqualTo(exchange.state(thing));
    assertThat(response.getDiagnostics(0).getDetail()).isEqualTo("the second step failed");
  }
}
