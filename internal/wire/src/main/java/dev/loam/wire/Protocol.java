package dev.loam.wire;

import static java.util.Objects.requireNonNull;

import dev.loam.wire.proto.ProviderGrpc;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.Map;

/** What both ends of the plugin protocol must agree on, beyond its messages. */
public final class Protocol {
  /** The largest message that Terraform's own providers accept. */
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

  /**
   * The ciphers of both ends, best first. The quick JIT compiler does not use the processor's AES
   * instructions, and without them ChaCha20 is four times as fast. A FIPS build of Go has only AES.
   */
  public static final List<String> CIPHERS =
      List.of(
          "TLS_CHACHA20_POLY1305_SHA256",
          "TLS_AES_128_GCM_SHA256",
          "TLS_AES_256_GCM_SHA384",
          "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256");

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
