package dev.loam.wire;

import static java.util.Objects.requireNonNull;

import dev.loam.wire.proto.ProviderGrpc;
import io.grpc.MethodDescriptor;
import java.util.Map;

/** What both ends of the plugin protocol must agree on, beyond its messages. */
public final class Protocol {
  /** The largest message that Terraform's own providers accept. */
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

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

  private Protocol() {}

  /**
   * Returns a call as a protocol version names it. Version 5's messages are the same on the wire,
   * apart from a schema's.
   */
  public static <Q, R> MethodDescriptor<Q, R> in(int protocol, MethodDescriptor<Q, R> call) {
    String name = requireNonNull(call.getBareMethodName());
    return protocol == 5 && ProviderGrpc.SERVICE_NAME.equals(call.getServiceName())
        ? call.toBuilder()
            .setFullMethodName("tfplugin5.Provider/" + RENAMED_IN_5.getOrDefault(name, name))
            .build()
        : call;
  }
}
