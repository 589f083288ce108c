package dev.loam.terraform;

import com.google.protobuf.ByteString;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One call from Terraform: the lifecycle that it goes to, and the translation of its values and
 * diagnostics.
 */
final class Exchange {
  static final Wire.Deferred SETTINGS_UNKNOWN =
      Wire.Deferred.newBuilder().setReason(Wire.Deferred.Reason.PROVIDER_CONFIG_UNKNOWN).build();

  /** A null in MessagePack, which is the configuration of a destroy. */
  private static final ByteString NULL = ByteString.copyFrom(new byte[] {(byte) 0xc0});

  final Lifecycle lifecycle;
  final Call call;
  private final WarningSummaries summaries;
  private int subject;

  Exchange(Lifecycle lifecycle, Call call, WarningSummaries summaries) {
    this.summaries = summaries;
    this.lifecycle = lifecycle;
    this.call = call;
  }

  ProviderSchema schema() {
    return lifecycle.schema();
  }

  /**
   * Says that this call is about one object, so that its warnings are shown beside another's. Its
   * configuration stands for it, since a replacement is planned a second time with no prior state.
   */
  Exchange about(Wire.DynamicValue config, Wire.DynamicValue prior) {
    subject = (config.getMsgpack().equals(NULL) ? prior : config).hashCode();
    return this;
  }

  /** Runs {@code work} and returns its errors and warnings. */
  List<Wire.Diagnostic> attempt(Runnable work) {
    return attempt(work, () -> false);
  }

  /**
   * Like {@link #attempt(Runnable)}, but {@code excused} may answer in place of a provider whose
   * settings are unknown.
   */
  List<Wire.Diagnostic> attempt(Runnable work, BooleanSupplier excused) {
    List<Wire.Diagnostic> diagnostics = new ArrayList<>();
    try {
      work.run();
    } catch (Failure failure) {
      if (failure.effect() != Failure.Effect.SETTINGS_UNKNOWN || !excused.getAsBoolean()) {
        failure
            .errors()
            .forEach(error -> diagnostics.add(encode(Wire.Diagnostic.Severity.ERROR, error)));
      }
    }
    call.warnings()
        .forEach(
            warning ->
                diagnostics.add(
                    encode(
                        Wire.Diagnostic.Severity.WARNING, summaries.distinct(warning, subject))));
    return diagnostics;
  }

  /**
   * Like {@link #attempt(Runnable)}, but runs {@code defer} if settings are unknown and Terraform
   * can wait.
   */
  List<Wire.Diagnostic> attemptOrDefer(
      Wire.ClientCapabilities client, Runnable work, Runnable defer) {
    return attempt(
        work,
        () -> {
          if (client.getDeferralAllowed()) {
            defer.run();
          }
          return client.getDeferralAllowed();
        });
  }

  Request request(Category category, String type, Wire.DynamicValue config) {
    return new Request(type, decode(config, schema().of(category, type).type()));
  }

  Instance instance(
      String typeName,
      Wire.DynamicValue state,
      ByteString privateData,
      Wire.ResourceIdentityData identity) {
    ResourceType type = schema().resource(typeName);
    return new Instance(
        typeName,
        decode(state, type.schema().type()),
        Bytes.of(privateData.toByteArray()),
        decode(identity.getIdentityData(), type.identity().type()));
  }

  Wire.DynamicValue state(Instance instance) {
    return Msgpack.message(instance.state(), schema().resource(instance.type()).schema().type());
  }

  Optional<Wire.ResourceIdentityData> identity(Instance instance) {
    return identity(instance.type(), instance.identity());
  }

  Optional<Wire.ResourceIdentityData> identity(String type, Value identity) {
    return identity.isNull()
        ? Optional.empty()
        : Optional.of(
            Wire.ResourceIdentityData.newBuilder()
                .setIdentityData(
                    Msgpack.message(identity, schema().resource(type).identity().type()))
                .build());
  }

  static ByteString bytes(Bytes bytes) {
    return ByteString.copyFrom(bytes.toArray());
  }

  static Value decode(Wire.DynamicValue encoded, Type type) {
    try {
      if (!encoded.getMsgpack().isEmpty()) {
        return Msgpack.decode(encoded.getMsgpack().toByteArray(), type);
      }
      return encoded.getJson().isEmpty()
          ? Value.nullOf(type)
          : StateJson.decode(Json.parse(encoded.getJson().toStringUtf8()), type);
    } catch (IllegalArgumentException e) {
      throw Failure.of("Cannot read a value from Terraform", String.valueOf(e.getMessage()));
    }
  }

  private static Wire.Diagnostic encode(Wire.Diagnostic.Severity severity, Diagnostic diagnostic) {
    Wire.Diagnostic.Builder wire =
        Wire.Diagnostic.newBuilder()
            .setSeverity(severity)
            .setSummary(diagnostic.summary())
            .setDetail(diagnostic.detail());
    return (diagnostic.path().isRoot()
            ? wire
            : wire.setAttribute(AttributePaths.encode(diagnostic.path())))
        .build();
  }
}
