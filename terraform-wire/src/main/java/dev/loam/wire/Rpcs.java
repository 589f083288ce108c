package dev.loam.wire;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.MessageLite;
import dev.loam.wire.proto.Wire;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.lite.ProtoLiteUtils;
import java.util.Map;

/** The calls of protocol 6, and of the plugin system around it, with the messages of each. */
public final class Rpcs {
  /** The service that holds a provider's calls. */
  public static final String PROVIDER = "tfplugin6.Provider";

  /** The largest message that Terraform's own providers accept. */
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

  public static final MethodDescriptor<Wire.Empty, Wire.SchemaReply> GET_SCHEMA =
      unary(
          PROVIDER,
          "GetProviderSchema",
          Wire.Empty.getDefaultInstance(),
          Wire.SchemaReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.IdentitySchemasReply> GET_IDENTITY_SCHEMAS =
      unary(
          PROVIDER,
          "GetResourceIdentitySchemas",
          Wire.Empty.getDefaultInstance(),
          Wire.IdentitySchemasReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.FunctionsReply> GET_FUNCTIONS =
      unary(
          PROVIDER,
          "GetFunctions",
          Wire.Empty.getDefaultInstance(),
          Wire.FunctionsReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.SettingsRequest, Wire.ProblemsSecond>
      VALIDATE_PROVIDER =
          unary(
              PROVIDER,
              "ValidateProviderConfig",
              Wire.SettingsRequest.getDefaultInstance(),
              Wire.ProblemsSecond.getDefaultInstance());
  public static final MethodDescriptor<Wire.ConfigureRequest, Wire.ProblemsFirst> CONFIGURE =
      unary(
          PROVIDER,
          "ConfigureProvider",
          Wire.ConfigureRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.Empty> STOP =
      unary(
          PROVIDER,
          "StopProvider",
          Wire.Empty.getDefaultInstance(),
          Wire.Empty.getDefaultInstance());
  public static final MethodDescriptor<Wire.ConfigRequest, Wire.ProblemsFirst> VALIDATE_RESOURCE =
      unary(
          PROVIDER,
          "ValidateResourceConfig",
          Wire.ConfigRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.UpgradeRequest, Wire.UpgradeReply> UPGRADE =
      unary(
          PROVIDER,
          "UpgradeResourceState",
          Wire.UpgradeRequest.getDefaultInstance(),
          Wire.UpgradeReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.UpgradeRequest, Wire.UpgradeIdentityReply>
      UPGRADE_IDENTITY =
          unary(
              PROVIDER,
              "UpgradeResourceIdentity",
              Wire.UpgradeRequest.getDefaultInstance(),
              Wire.UpgradeIdentityReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.ReadRequest, Wire.ReadReply> READ =
      unary(
          PROVIDER,
          "ReadResource",
          Wire.ReadRequest.getDefaultInstance(),
          Wire.ReadReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlanRequest, Wire.PlanReply> PLAN =
      unary(
          PROVIDER,
          "PlanResourceChange",
          Wire.PlanRequest.getDefaultInstance(),
          Wire.PlanReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.ApplyRequest, Wire.ApplyReply> APPLY =
      unary(
          PROVIDER,
          "ApplyResourceChange",
          Wire.ApplyRequest.getDefaultInstance(),
          Wire.ApplyReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.ImportRequest, Wire.ImportReply> IMPORT =
      unary(
          PROVIDER,
          "ImportResourceState",
          Wire.ImportRequest.getDefaultInstance(),
          Wire.ImportReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.MoveRequest, Wire.MoveReply> MOVE =
      unary(
          PROVIDER,
          "MoveResourceState",
          Wire.MoveRequest.getDefaultInstance(),
          Wire.MoveReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.GenerateRequest, Wire.GenerateReply> GENERATE_CONFIG =
      unary(
          PROVIDER,
          "GenerateResourceConfig",
          Wire.GenerateRequest.getDefaultInstance(),
          Wire.GenerateReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlainConfigRequest, Wire.ProblemsFirst> VALIDATE_LIST =
      unary(
          PROVIDER,
          "ValidateListResourceConfig",
          Wire.PlainConfigRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.ListRequest, Wire.ListEvent> LIST =
      streaming(
          PROVIDER,
          "ListResource",
          Wire.ListRequest.getDefaultInstance(),
          Wire.ListEvent.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlainConfigRequest, Wire.ProblemsFirst> VALIDATE_DATA =
      unary(
          PROVIDER,
          "ValidateDataResourceConfig",
          Wire.PlainConfigRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.DataRequest, Wire.DataReply> READ_DATA =
      unary(
          PROVIDER,
          "ReadDataSource",
          Wire.DataRequest.getDefaultInstance(),
          Wire.DataReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlainConfigRequest, Wire.ProblemsFirst>
      VALIDATE_EPHEMERAL =
          unary(
              PROVIDER,
              "ValidateEphemeralResourceConfig",
              Wire.PlainConfigRequest.getDefaultInstance(),
              Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.ConfigRequest, Wire.OpenReply> OPEN =
      unary(
          PROVIDER,
          "OpenEphemeralResource",
          Wire.ConfigRequest.getDefaultInstance(),
          Wire.OpenReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.HandleRequest, Wire.RenewReply> RENEW =
      unary(
          PROVIDER,
          "RenewEphemeralResource",
          Wire.HandleRequest.getDefaultInstance(),
          Wire.RenewReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.HandleRequest, Wire.ProblemsFirst> CLOSE =
      unary(
          PROVIDER,
          "CloseEphemeralResource",
          Wire.HandleRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.CallRequest, Wire.CallReply> CALL_FUNCTION =
      unary(
          PROVIDER,
          "CallFunction",
          Wire.CallRequest.getDefaultInstance(),
          Wire.CallReply.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlainConfigRequest, Wire.ProblemsFirst>
      VALIDATE_ACTION =
          unary(
              PROVIDER,
              "ValidateActionConfig",
              Wire.PlainConfigRequest.getDefaultInstance(),
              Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.ConfigRequest, Wire.ProblemsFirst> PLAN_ACTION =
      unary(
          PROVIDER,
          "PlanAction",
          Wire.ConfigRequest.getDefaultInstance(),
          Wire.ProblemsFirst.getDefaultInstance());
  public static final MethodDescriptor<Wire.ConfigRequest, Wire.ActionEvent> INVOKE_ACTION =
      streaming(
          PROVIDER,
          "InvokeAction",
          Wire.ConfigRequest.getDefaultInstance(),
          Wire.ActionEvent.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.Empty> SHUTDOWN =
      unary(
          "plugin.GRPCController",
          "Shutdown",
          Wire.Empty.getDefaultInstance(),
          Wire.Empty.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.HealthReply> HEALTH =
      unary(
          "grpc.health.v1.Health",
          "Check",
          Wire.Empty.getDefaultInstance(),
          Wire.HealthReply.getDefaultInstance());

  private static final Map<String, String> RENAMED_IN_5 =
      Map.of(
          "GetProviderSchema",
          "GetSchema",
          "ValidateProviderConfig",
          "PrepareProviderConfig",
          "ValidateResourceConfig",
          "ValidateResourceTypeConfig",
          "ValidateDataResourceConfig",
          "ValidateDataSourceConfig",
          "ConfigureProvider",
          "Configure",
          "StopProvider",
          "Stop");

  private Rpcs() {}

  /**
   * Returns a call as a protocol version names it. Version 5's messages are the same on the wire,
   * apart from a schema's.
   */
  public static <Q, R> MethodDescriptor<Q, R> in(int protocol, MethodDescriptor<Q, R> call) {
    String name = requireNonNull(call.getBareMethodName());
    return protocol == 5 && PROVIDER.equals(call.getServiceName())
        ? call.toBuilder()
            .setFullMethodName("tfplugin5.Provider/" + RENAMED_IN_5.getOrDefault(name, name))
            .build()
        : call;
  }

  private static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> unary(
      String service, String name, Q request, R reply) {
    return MethodDescriptor.newBuilder(
            ProtoLiteUtils.marshaller(request), ProtoLiteUtils.marshaller(reply))
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(service + "/" + name)
        .build();
  }

  private static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> streaming(
      String service, String name, Q request, R event) {
    return unary(service, name, request, event).toBuilder()
        .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
        .build();
  }
}
