package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.value.Configs;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.Handshake;
import dev.loam.wire.LaunchIdentity;
import dev.loam.wire.Msgpack;
import dev.loam.wire.PinnedPeer;
import dev.loam.wire.proto.GRPCControllerGrpc;
import dev.loam.wire.proto.HealthGrpc;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin's socket, with this test in Terraform's place. */
class HandshakeIT {
  @TempDir Path directory;
  private LaunchIdentity launcher;
  private Run plugin;
  private String[] handshake;

  @BeforeEach
  void launch() throws GeneralSecurityException {
    launcher = new LaunchIdentity();
    String pem =
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(launcher.certificate().getEncoded())
            + "\n-----END CERTIFICATE-----\n";
    plugin =
        new Run(
                directory,
                Map.of(
                    Handshake.COOKIE_VARIABLE,
                    Handshake.COOKIE,
                    Handshake.CERTIFICATE_VARIABLE,
                    pem,
                    "LOAM_JAVA_OPTS",
                    "-Xlog:class+load:file=classes.txt"),
                Built.launcher(Built.labMirror()))
            .awaitOutput("|grpc|");
    handshake = plugin.out().strip().split("\\|", -1);
  }

  @AfterEach
  void kill() {
    plugin.close();
  }

  private TlsChannelCredentials.Builder tls() throws CertificateException {
    return TlsChannelCredentials.newBuilder()
        .trustManager(new PinnedPeer(Base64.getDecoder().decode(handshake[5])));
  }

  private <Q, R> R call(ChannelCredentials credentials, MethodDescriptor<Q, R> method, Q request) {
    ManagedChannel channel =
        OkHttpChannelBuilder.forAddress(
                "127.0.0.1", Integer.parseInt(handshake[3].split(":", -1)[1]), credentials)
            .overrideAuthority("localhost")
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build();
    try {
      return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, request);
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void admitsOnlyItsLauncherAndExitsOnShutdown() throws GeneralSecurityException {
    Wire.Empty empty = Wire.Empty.getDefaultInstance();
    assertThat(handshake).hasSize(6).startsWith("1", "6", "tcp");
    assertThat(handshake[3]).startsWith("127.0.0.1:");
    for (ChannelCredentials stranger :
        List.of(
            InsecureChannelCredentials.create(),
            tls().build(),
            tls().keyManager(new LaunchIdentity()).build())) {
      assertThatThrownBy(() -> call(stranger, ProviderGrpc.getGetProviderSchemaMethod(), empty))
          .isInstanceOf(StatusRuntimeException.class);
    }
    ChannelCredentials own = tls().keyManager(launcher).build();
    assertThat(call(own, ProviderGrpc.getGetProviderSchemaMethod(), empty).getResourceSchemasMap())
        .containsKey("lab_thing");
    assertThat(call(own, HealthGrpc.getCheckMethod(), empty).getStatus()).isEqualTo(1);

    call(own, GRPCControllerGrpc.getShutdownMethod(), empty);
    assertThat(plugin.expect(0).out().lines()).hasSize(1);
    assertThat(Io.read(directory.resolve("classes.txt")))
        .contains("TerraformPlugin")
        .doesNotContain("picocli", "TerraformHost");
  }

  @Test
  void acceptsAMessageOfNearly256MiB() throws GeneralSecurityException {
    Wire.CloseEphemeralResource.Request large =
        Wire.CloseEphemeralResource.Request.newBuilder()
            .setTypeName("lab_none")
            .setPrivate(ByteString.copyFrom(new byte[255 << 20]))
            .build();
    assertThat(
            call(
                    tls().keyManager(launcher).build(),
                    ProviderGrpc.getCloseEphemeralResourceMethod(),
                    large)
                .getDiagnostics(0)
                .getSummary())
        .isEqualTo("Unknown ephemeral resource");
  }

  @Test
  void defersWhileItsSettingsAreUnknownIfTheClientCan() throws GeneralSecurityException {
    ChannelCredentials own = tls().keyManager(launcher).build();
    ProviderSchema schema = InJvm.of(new LabProvider()).get(0).schema();
    call(
        own,
        ProviderGrpc.getConfigureProviderMethod(),
        Wire.ConfigureProvider.Request.newBuilder()
            .setConfig(encoded(schema.settings(), Map.of("directory", Value.unknown(Type.STRING))))
            .build());
    Wire.ReadDataSource.Request.Builder read =
        Wire.ReadDataSource.Request.newBuilder()
            .setTypeName("lab_lookup")
            .setConfig(
                encoded(
                    schema.of(Category.DATA_SOURCE, "lab_lookup"), Map.of("name", Value.of("a"))));

    assertThat(
            call(own, ProviderGrpc.getReadDataSourceMethod(), read.build())
                .getDiagnostics(0)
                .getSummary())
        .isEqualTo("Provider settings are unknown");
    Wire.ReadDataSource.Response deferred =
        call(
            own,
            ProviderGrpc.getReadDataSourceMethod(),
            read.setClientCapabilities(
                    Wire.ClientCapabilities.newBuilder().setDeferralAllowed(true))
                .build());
    assertThat(deferred.getDiagnosticsList()).isEmpty();
    assertThat(deferred.getDeferred().getReason())
        .isEqualTo(Wire.Deferred.Reason.PROVIDER_CONFIG_UNKNOWN);
  }

  private static Wire.DynamicValue encoded(Schema schema, Map<String, Value> given) {
    return Wire.DynamicValue.newBuilder()
        .setMsgpack(
            ByteString.copyFrom(
                Msgpack.encode(Configs.conform(schema, Value.object(given)), schema.type())))
        .build();
  }
}
