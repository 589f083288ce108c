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
  static final String PROVIDER = "tfplugin6.Provider";

  /** The largest message that Terraform's own providers accept. */
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

  public static final MethodDescriptor<Wire.Empty, Wire.GetProviderSchema.Response>
      GET_PROVIDER_SCHEMA =
          unary(
              "GetProviderSchema",
              Wire.Empty.getDefaultInstance(),
              Wire.GetProviderSchema.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.GetResourceIdentitySchemas.Response>
      GET_RESOURCE_IDENTITY_SCHEMAS =
          unary(
              "GetResourceIdentitySchemas",
              Wire.Empty.getDefaultInstance(),
              Wire.GetResourceIdentitySchemas.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.GetFunctions.Response> GET_FUNCTIONS =
      unary(
          "GetFunctions",
          Wire.Empty.getDefaultInstance(),
          Wire.GetFunctions.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateProviderConfig.Request, Wire.ValidateProviderConfig.Response>
      VALIDATE_PROVIDER_CONFIG =
          unary(
              "ValidateProviderConfig",
              Wire.ValidateProviderConfig.Request.getDefaultInstance(),
              Wire.ValidateProviderConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ConfigureProvider.Request, Wire.ConfigureProvider.Response>
      CONFIGURE_PROVIDER =
          unary(
              "ConfigureProvider",
              Wire.ConfigureProvider.Request.getDefaultInstance(),
              Wire.ConfigureProvider.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.Empty> STOP_PROVIDER =
      unary("StopProvider", Wire.Empty.getDefaultInstance(), Wire.Empty.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateResourceConfig.Request, Wire.ValidateResourceConfig.Response>
      VALIDATE_RESOURCE_CONFIG =
          unary(
              "ValidateResourceConfig",
              Wire.ValidateResourceConfig.Request.getDefaultInstance(),
              Wire.ValidateResourceConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.UpgradeResourceState.Request, Wire.UpgradeResourceState.Response>
      UPGRADE_RESOURCE_STATE =
          unary(
              "UpgradeResourceState",
              Wire.UpgradeResourceState.Request.getDefaultInstance(),
              Wire.UpgradeResourceState.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.UpgradeResourceIdentity.Request, Wire.UpgradeResourceIdentity.Response>
      UPGRADE_RESOURCE_IDENTITY =
          unary(
              "UpgradeResourceIdentity",
              Wire.UpgradeResourceIdentity.Request.getDefaultInstance(),
              Wire.UpgradeResourceIdentity.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.ReadResource.Request, Wire.ReadResource.Response>
      READ_RESOURCE =
          unary(
              "ReadResource",
              Wire.ReadResource.Request.getDefaultInstance(),
              Wire.ReadResource.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.PlanResourceChange.Request, Wire.PlanResourceChange.Response>
      PLAN_RESOURCE_CHANGE =
          unary(
              "PlanResourceChange",
              Wire.PlanResourceChange.Request.getDefaultInstance(),
              Wire.PlanResourceChange.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ApplyResourceChange.Request, Wire.ApplyResourceChange.Response>
      APPLY_RESOURCE_CHANGE =
          unary(
              "ApplyResourceChange",
              Wire.ApplyResourceChange.Request.getDefaultInstance(),
              Wire.ApplyResourceChange.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ImportResourceState.Request, Wire.ImportResourceState.Response>
      IMPORT_RESOURCE_STATE =
          unary(
              "ImportResourceState",
              Wire.ImportResourceState.Request.getDefaultInstance(),
              Wire.ImportResourceState.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.MoveResourceState.Request, Wire.MoveResourceState.Response>
      MOVE_RESOURCE_STATE =
          unary(
              "MoveResourceState",
              Wire.MoveResourceState.Request.getDefaultInstance(),
              Wire.MoveResourceState.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.GenerateResourceConfig.Request, Wire.GenerateResourceConfig.Response>
      GENERATE_RESOURCE_CONFIG =
          unary(
              "GenerateResourceConfig",
              Wire.GenerateResourceConfig.Request.getDefaultInstance(),
              Wire.GenerateResourceConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateListResourceConfig.Request, Wire.ValidateListResourceConfig.Response>
      VALIDATE_LIST_RESOURCE_CONFIG =
          unary(
              "ValidateListResourceConfig",
              Wire.ValidateListResourceConfig.Request.getDefaultInstance(),
              Wire.ValidateListResourceConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.ListResource.Request, Wire.ListResource.Event>
      LIST_RESOURCE =
          streaming(
              "ListResource",
              Wire.ListResource.Request.getDefaultInstance(),
              Wire.ListResource.Event.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateDataResourceConfig.Request, Wire.ValidateDataResourceConfig.Response>
      VALIDATE_DATA_RESOURCE_CONFIG =
          unary(
              "ValidateDataResourceConfig",
              Wire.ValidateDataResourceConfig.Request.getDefaultInstance(),
              Wire.ValidateDataResourceConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.ReadDataSource.Request, Wire.ReadDataSource.Response>
      READ_DATA_SOURCE =
          unary(
              "ReadDataSource",
              Wire.ReadDataSource.Request.getDefaultInstance(),
              Wire.ReadDataSource.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateEphemeralResourceConfig.Request,
          Wire.ValidateEphemeralResourceConfig.Response>
      VALIDATE_EPHEMERAL_RESOURCE_CONFIG =
          unary(
              "ValidateEphemeralResourceConfig",
              Wire.ValidateEphemeralResourceConfig.Request.getDefaultInstance(),
              Wire.ValidateEphemeralResourceConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.OpenEphemeralResource.Request, Wire.OpenEphemeralResource.Response>
      OPEN_EPHEMERAL_RESOURCE =
          unary(
              "OpenEphemeralResource",
              Wire.OpenEphemeralResource.Request.getDefaultInstance(),
              Wire.OpenEphemeralResource.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.RenewEphemeralResource.Request, Wire.RenewEphemeralResource.Response>
      RENEW_EPHEMERAL_RESOURCE =
          unary(
              "RenewEphemeralResource",
              Wire.RenewEphemeralResource.Request.getDefaultInstance(),
              Wire.RenewEphemeralResource.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.CloseEphemeralResource.Request, Wire.CloseEphemeralResource.Response>
      CLOSE_EPHEMERAL_RESOURCE =
          unary(
              "CloseEphemeralResource",
              Wire.CloseEphemeralResource.Request.getDefaultInstance(),
              Wire.CloseEphemeralResource.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.CallFunction.Request, Wire.CallFunction.Response>
      CALL_FUNCTION =
          unary(
              "CallFunction",
              Wire.CallFunction.Request.getDefaultInstance(),
              Wire.CallFunction.Response.getDefaultInstance());
  public static final MethodDescriptor<
          Wire.ValidateActionConfig.Request, Wire.ValidateActionConfig.Response>
      VALIDATE_ACTION_CONFIG =
          unary(
              "ValidateActionConfig",
              Wire.ValidateActionConfig.Request.getDefaultInstance(),
              Wire.ValidateActionConfig.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.PlanAction.Request, Wire.PlanAction.Response>
      PLAN_ACTION =
          unary(
              "PlanAction",
              Wire.PlanAction.Request.getDefaultInstance(),
              Wire.PlanAction.Response.getDefaultInstance());
  public static final MethodDescriptor<Wire.InvokeAction.Request, Wire.InvokeAction.Event>
      INVOKE_ACTION =
          streaming(
              "InvokeAction",
              Wire.InvokeAction.Request.getDefaultInstance(),
              Wire.InvokeAction.Event.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.Empty> SHUTDOWN =
      unary(
          "plugin.GRPCController/Shutdown",
          Wire.Empty.getDefaultInstance(),
          Wire.Empty.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.StdioData> STREAM_STDIO =
      streaming(
          "plugin.GRPCStdio/StreamStdio",
          Wire.Empty.getDefaultInstance(),
          Wire.StdioData.getDefaultInstance());
  public static final MethodDescriptor<Wire.Empty, Wire.HealthCheckResponse> HEALTH =
      unary(
          "grpc.health.v1.Health/Check",
          Wire.Empty.getDefaultInstance(),
          Wire.HealthCheckResponse.getDefaultInstance());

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
      String name, Q request, R reply) {
    return MethodDescriptor.newBuilder(
            ProtoLiteUtils.marshaller(request), ProtoLiteUtils.marshaller(reply))
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(name.contains("/") ? name : PROVIDER + "/" + name)
        .build();
  }

  private static <Q extends MessageLite, R extends MessageLite> MethodDescriptor<Q, R> streaming(
      String name, Q request, R event) {
    return unary(name, request, event).toBuilder()
        .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
        .build();
  }
}
