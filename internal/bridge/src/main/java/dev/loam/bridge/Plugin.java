package dev.loam.bridge;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Makes calls to whichever process is serving one configuration, with their limits, and turns what
 * goes wrong into failures.
 */
class Plugin {
  static final Wire.ClientCapabilities CAPABILITIES =
      Wire.ClientCapabilities.newBuilder().setWriteOnlyAttributesAllowed(true).build();

  /**
   * Some providers refuse a Terraform that is too old for a feature, so this is the one whose
   * behaviour Loam follows.
   */
  private static final String TERRAFORM_VERSION = "1.12.0";

  /**
   * What Terraform's own SDK gives an operation. A read gets no longer, and a change is limited by
   * its plugin.
   */
  static final Duration USUAL_LIMIT = Duration.ofMinutes(20);

  /** Configuring may log in, but does no more. */
  private static final Duration CONFIGURE_LIMIT = Duration.ofMinutes(2);

  /** A response, and whether the plugin was told to stop while it was working on it. */
  record Answer<R>(R response, boolean stopped) {}

  final Supervisor supervisor;
  private final PluginSchema description;
  private volatile Value settings = Value.unknown(Type.DYNAMIC);

  Plugin(PluginSchema description, Map<String, String> environment) {
    this.description = description;
    supervisor =
        new Supervisor(
            description.schema().name(),
            () -> new PluginProcess(description.binary(), environment),
            InstantSource.system());
  }

  void configure(Value given) {
    settings = given;
  }

  boolean settingsKnown() {
    return settings.isWhollyKnown();
  }

  /** Returns the secrets in the settings, the call and some objects. */
  Set<String> secrets(Call call, Schema schema, Value... objects) {
    Set<String> secrets = new HashSet<>(call.secrets());
    secrets.addAll(Sensitivity.secrets(description.schema().settings(), settings));
    Arrays.stream(objects).forEach(object -> secrets.addAll(Sensitivity.secrets(schema, object)));
    return secrets;
  }

  /**
   * Makes a call that changes nothing, and that a cancellation simply abandons. It throws the
   * answer's errors, and passes on its warnings.
   */
  <Q, R> R ask(
      MethodDescriptor<Q, R> method,
      Q request,
      Function<R, List<Wire.Diagnostic>> diagnostics,
      Call call,
      Set<String> secrets) {
    return use(
        method,
        call,
        secrets,
        running -> {
          R response =
              abandonable(
                  running.process, method, request, call, call.timeout().orElse(USUAL_LIMIT));
          List<Diagnostic> errors = Diagnostics.errors(diagnostics.apply(response), call, secrets);
          if (!errors.isEmpty()) {
            running.noteError();
            supervisor.answered();
            throw Failure.of(errors);
          }
          return response;
        });
  }

  private static <Q, R> R abandonable(
      PluginProcess process, MethodDescriptor<Q, R> method, Q request, Call call, Duration limit) {
    io.grpc.Context.CancellableContext context = io.grpc.Context.current().withCancellation();
    io.grpc.Context outer = context.attach();
    try (Cancellation.Subscription unused = call.cancellation().subscribe(context::close)) {
      return process.call(method, request, Optional.of(limit));
    } finally {
      context.detachAndCancel(outer, null);
    }
  }

  /**
   * Makes a change. Abandoning that would lose its state, so a cancellation asks the plugin to
   * stop, and waits. The protocol can stop only a whole process, so a change with a timeout has one
   * to itself.
   */
  Answer<Wire.ApplyResourceChange.Response> apply(
      Wire.ApplyResourceChange.Request request, Call call, Set<String> secrets) {
    return use(
        ProviderGrpc.getApplyResourceChangeMethod(),
        call,
        secrets,
        running -> {
          CompletableFuture<Boolean> overdue = new CompletableFuture<>();
          call.timeout()
              .ifPresent(
                  limit ->
                      overdue.completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS));
          var unusedStop =
              overdue.thenAcceptAsync(
                  late -> {
                    if (late) {
                      running.stop();
                    }
                  },
                  task -> new Thread(task, "loam-plugin-stop").start());
          try (Cancellation.Subscription unused =
              call.cancellation().subscribe(() -> overdue.complete(true))) {
            Wire.ApplyResourceChange.Response response =
                running.process.call(
                    ProviderGrpc.getApplyResourceChangeMethod(), request, Optional.empty());
            if (!Diagnostics.errors(response.getDiagnosticsList(), new Call(), secrets).isEmpty()) {
              running.noteError();
            }
            return new Answer<>(response, running.wasStopped());
          } finally {
            // A stop that is on its way must not reach the next change.
            if (!overdue.complete(false)) {
              running.retire();
            }
          }
        });
  }

  private <T> T use(
      MethodDescriptor<?, ?> method,
      Call call,
      Set<String> secrets,
      Function<Supervisor.Running, T> send) {
    boolean validates =
        String.valueOf(method.getBareMethodName()).startsWith("Validate")
            || method == PluginSchema.OUTLINE;
    // Upgrading needs no connection, and a plan must be able to do it while settings are unknown.
    boolean offline =
        validates
            || (!settingsKnown()
                && (method == ProviderGrpc.getUpgradeResourceStateMethod()
                    || method == ProviderGrpc.getUpgradeResourceIdentityMethod()));
    if (!offline && !settingsKnown()) {
      throw Failure.settingsUnknown(description.schema().name());
    }
    awaitTurn(method, call);
    try (Supervisor.Running running =
        supervisor.acquire(
            method == ProviderGrpc.getApplyResourceChangeMethod() && call.timeout().isPresent())) {
      running.process.log.hide(secrets);
      boolean sent = false;
      try {
        running.once(
            "schema",
            true,
            () -> {
              if (!description.capabilities().getGetProviderSchemaOptional()) {
                abandonable(
                    running.process,
                    PluginSchema.OUTLINE,
                    Wire.Empty.getDefaultInstance(),
                    call,
                    CONFIGURE_LIMIT);
              }
            });
        if (!offline) {
          Duration limit =
              Collections.min(List.of(CONFIGURE_LIMIT, call.timeout().orElse(CONFIGURE_LIMIT)));
          running.once(
              "configure",
              limit.equals(CONFIGURE_LIMIT),
              () -> configure(running, limit, call, secrets));
        }
        sent = true;
        T result = send.apply(running);
        supervisor.answered();
        return result;
      } catch (StatusRuntimeException e) {
        throw broken(
            e, running, sent && method == ProviderGrpc.getApplyResourceChangeMethod(), secrets);
      }
    }
  }

  private void configure(
      Supervisor.Running running, Duration limit, Call call, Set<String> secrets) {
    Wire.ConfigureProvider.Request request =
        Wire.ConfigureProvider.Request.newBuilder()
            .setTerraformVersion(TERRAFORM_VERSION)
            .setConfig(Msgpack.message(settings, description.schema().settings().type()))
            .setClientCapabilities(CAPABILITIES)
            .build();
    List<Diagnostic> errors =
        Diagnostics.errors(
            abandonable(
                    running.process,
                    ProviderGrpc.getConfigureProviderMethod(),
                    request,
                    call,
                    limit)
                .getDiagnosticsList(),
            call,
            secrets);
    if (!errors.isEmpty()) {
      running.noteError();
      throw Failure.of(
          errors.stream()
              .map(
                  error ->
                      Diagnostic.of(
                          "Cannot configure provider " + description.schema().name(),
                          error.toString()))
              .toList());
    }
  }

  private static void awaitTurn(MethodDescriptor<?, ?> method, Call call) {
    try {
      if (List.of(
              ProviderGrpc.getReadResourceMethod(),
              ProviderGrpc.getApplyResourceChangeMethod(),
              ProviderGrpc.getImportResourceStateMethod(),
              ProviderGrpc.getReadDataSourceMethod())
          .contains(method)) {
        call.throttle().await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (call.cancellation().isCancelled() || Thread.currentThread().isInterrupted()) {
      throw Failure.of("Cancelled", "It had not started.");
    }
  }

  private Failure broken(
      StatusRuntimeException e,
      Supervisor.Running running,
      boolean mayHaveActed,
      Set<String> secrets) {
    String name = "Provider " + description.schema().name();
    Diagnostic error =
        Diagnostic.of(
            name + " gave no answer", Redactor.redact(String.valueOf(e.getMessage()), secrets));
    if (e.getStatus().getCode() == io.grpc.Status.Code.UNAVAILABLE) {
      error =
          Diagnostic.of(
              name + " died", "It ended in the middle of a call" + running.process.lastWords());
      supervisor.died(running);
    }
    return new Failure(
        List.of(error),
        mayHaveActed ? Failure.Effect.UNCERTAIN : Failure.Effect.REJECTED,
        Duration.ZERO);
  }
}
