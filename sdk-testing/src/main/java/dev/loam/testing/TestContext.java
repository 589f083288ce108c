package dev.loam.testing;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.api.State;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.schema.Diagnostic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A {@link Context} for calling a resource's methods directly in a unit test. It remembers what it
 * is given.
 *
 * <p>As on a host, only {@code create} and {@code update} may make a checkpoint, and only of their
 * own models. It can tell this only on the thread that called the operation.
 */
public final class TestContext implements Context {
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final List<Object> checkpoints = new CopyOnWriteArrayList<>();
  private final Map<String, String> privateState = new ConcurrentHashMap<>();
  private final Cancellation cancellation = new Cancellation();
  private final String idempotencyKey = UUID.randomUUID().toString();
  private final Instant deadline = Instant.now().plus(Duration.ofMinutes(1));

  /** Makes a context whose deadline is a minute away. */
  public TestContext() {}

  /** Cancels the operation, and runs what it gave to {@link #onCancel}. It interrupts no thread. */
  public void cancel() {
    cancellation.cancel();
  }

  /** Returns the warnings so far. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Returns the checkpoints so far. */
  public List<Object> checkpoints() {
    return List.copyOf(checkpoints);
  }

  @Override
  public boolean isCancelled() {
    return cancellation.isCancelled() || Instant.now().isAfter(deadline);
  }

  @Override
  public void onCancel(AutoCloseable abort) {
    cancellation.subscribe(
        () -> {
          try {
            abort.close();
          } catch (Exception e) {
            // As on a host, one abort that fails does not keep the others from running.
            log().log(System.Logger.Level.DEBUG, "Aborting a call failed", e);
          }
        });
  }

  @Override
  public Instant deadline() {
    return deadline;
  }

  @Override
  public System.Logger log() {
    return System.getLogger("provider");
  }

  @Override
  public void warn(String message) {
    warnings.add(requireNonNull(message, "message"));
  }

  @Override
  public void warn(Diagnostic warning) {
    warn(warning.toString());
  }

  @Override
  public void progress(String message) {
    log().log(System.Logger.Level.INFO, requireNonNull(message, "message"));
  }

  /** Hides nothing, since a test's errors and logs are not redacted. */
  @Override
  public void redact(String secret) {
    requireNonNull(secret, "secret");
  }

  @Override
  public Map<String, String> privateState() {
    return privateState;
  }

  /** Pauses only a millisecond between checks. */
  @Override
  public <T> T await(String what, Callable<Optional<T>> check) throws Exception {
    for (; !isCancelled(); Thread.sleep(1)) {
      try {
        Optional<T> result = check.call();
        if (result.isPresent()) {
          return result.get();
        }
      } catch (RetryableException e) {
        // As on a host, a retryable failure means that the condition does not hold yet.
      } catch (RejectedException e) {
        throw new ProviderException("Stopped waiting for " + what, e).at(e.path());
      }
    }
    throw new InterruptedException("still waiting for " + what);
  }

  @Override
  public String idempotencyKey() {
    return idempotencyKey;
  }

  @Override
  public void checkpoint(Object status) {
    CheckpointRules.check(status);
    checkpoints.add(status);
  }

  @Override
  public void checkpoint(State<?, ?> state) {
    checkpoint((Object) state);
  }

  /** Does nothing, since it only bears on what a host stores after a failure. */
  @Override
  public void requestUnanswered() {}

  /** Does nothing, since it only bears on what a host stores after a failure. */
  @Override
  public void requestAccepted() {}
}
