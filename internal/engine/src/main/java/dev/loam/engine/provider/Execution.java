package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Context;
import dev.loam.api.Outcome;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.redaction.RedactingLogger;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Durations;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of an author's operation, with its deadline, retries and redaction. It is also that
 * operation's context.
 */
final class Execution implements Context {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

  /** The author's part of an operation. */
  interface Work<I, T> {
    T run(I instance, Execution context) throws Exception;
  }

  private final Session session;
  private final Call call;
  private final String what;
  private final Duration timeout;
  private final Instant deadline;
  private final Set<String> secrets = ConcurrentHashMap.newKeySet();
  private final Map<String, String> privateState = new ConcurrentHashMap<>();
  private final Set<Schema> schemas = new CopyOnWriteArraySet<>();
  private final List<Cancellation> signals = new ArrayList<>();
  private @Nullable String idempotencyKey;
  private @Nullable Consumer<Object> checkpoints;
  private volatile @Nullable Interruption interruption;
  private volatile @Nullable Redactor redactor;
  private volatile boolean checkpointed;
  private Consumer<UnfinishedCreate> onRequest = any -> {};

  /** Whether an earlier call of this operation may have changed something. */
  private volatile boolean underWay;

  Execution(Session session, Call call, String what, Duration timeout) {
    this.session = session;
    this.call = call;
    this.what = what;
    this.timeout = call.timeout().orElse(timeout);
    deadline = Instant.now().plus(this.timeout);
    signals.add(call.cancellation());
    signals.add(session.stopped);
  }

  Execution hiding(Schema schema, Value object) {
    schemas.add(schema);
    Sensitivity.secrets(schema, object).forEach(this::redact);
    return this;
  }

  Execution withPrivateState(PrivateData stored) {
    privateState.putAll(stored.authors());
    return this;
  }

  /** Allows checkpoints, each of which is a result model or a {@link State}. */
  Execution changing(String key, Consumer<Object> onCheckpoint) {
    idempotencyKey = key;
    checkpoints = onCheckpoint;
    return this;
  }

  Execution onRequest(Consumer<UnfinishedCreate> listener) {
    onRequest = listener;
    return this;
  }

  Execution despiteStop() {
    signals.remove(session.stopped);
    return this;
  }

  /**
   * Runs {@code work} on this thread with the instance of {@code declared}.
   *
   * @throws Failure for whatever goes wrong
   */
  <I, T> T run(Declared declared, Work<I, T> work) {
    try (Redactor hiding = session.redactor(call, secrets);
        Interruption watch = new Interruption(timeout, signals)) {
      redactor = hiding;
      interruption = watch;
      for (int failures = 1; ; failures++) {
        AtomicBoolean started = new AtomicBoolean();
        try {
          return session.withAuthorsLoader(
              () -> {
                if (isCancelled()) {
                  throw new InterruptedException("it had not started");
                }
                I instance = Declared.erase(session.instance(declared));
                started.set(true);
                return work.run(instance, this);
              });
        } catch (Exception | Error e) {
          Outcome outcome =
              underWay && !(e instanceof RejectedException)
                  ? Outcome.UNKNOWN
                  : session.outcomeOf(e);
          Failure failure = Failures.of(what, e, outcome, started.get(), this::shown, hiding);
          if (!pauseForRetry(failure, failures)) {
            throw watch.reason().map(reason -> explain(failure, reason)).orElse(failure);
          }
        }
      }
    }
  }

  private boolean pauseForRetry(Failure failure, int failures) {
    Duration pause = PAUSES.after(failures, failure.retryAfter());
    if (failure.effect() != Failure.Effect.RETRYABLE
        || !call.retries()
        || checkpointed
        || Instant.now().plus(pause).isAfter(deadline)) {
      return false;
    }
    LOG.info("{} Trying again in {}.", failure.getMessage(), Durations.print(pause));
    try {
      Thread.sleep(pause.toMillis());
      return !isCancelled();
    } catch (InterruptedException e) {
      return false;
    }
  }

  private static Failure explain(Failure failure, String reason) {
    return failure.map(
        error ->
            new Diagnostic(error.summary(), reason + " (" + error.detail() + ").", error.path()));
  }

  @Override
  public boolean isCancelled() {
    return interruption != null && interruption.reason().isPresent();
  }

  @Override
  public void onCancel(AutoCloseable abort) {
    requireNonNull(interruption).onCancel(abort);
  }

  @Override
  public Instant deadline() {
    return deadline;
  }

  @Override
  public System.Logger log() {
    return new RedactingLogger(System.getLogger("provider"), this::clean);
  }

  @Override
  public void warn(String message) {
    warn(DiagnosticText.headed(clean(message)));
  }

  @Override
  public void warn(Diagnostic warning) {
    call.warn(shown(warning));
  }

  private Diagnostic shown(Diagnostic diagnostic) {
    return session.shown(diagnostic, List.copyOf(schemas), requireNonNull(redactor));
  }

  @Override
  public void progress(String message) {
    call.progress().orElse(text -> LOG.info("{}: {}", what, text)).accept(clean(message));
  }

  /** Makes a request of the author's API, once the host's rate limit allows. */
  <T> T throttled(Callable<T> request) throws Exception {
    try {
      call.throttle().await();
      if (call.turn().isPresent()) {
        call.turn().get().acquire();
      }
    } catch (InterruptedException e) {
      throw new RejectedException(
          "it was still waiting its turn under the rate limit or in its batch", e);
    }
    try {
      return request.call();
    } finally {
      call.turn().ifPresent(Semaphore::release);
    }
  }

  /**
   * Has each of some running operations hide the secrets of all, as what is said to one may quote
   * another.
   */
  static void shareSecrets(List<Execution> together) {
    Set<String> all = new HashSet<>();
    together.forEach(each -> all.addAll(requireNonNull(each.redactor).secrets()));
    together.forEach(each -> requireNonNull(each.redactor).addAll(all));
  }

  Optional<Batch> batch() {
    return call.batch();
  }

  /** Returns text without this operation's secrets. */
  String clean(String message) {
    return requireNonNull(redactor).redact(message);
  }

  @Override
  public void redact(String secret) {
    secrets.add(secret);
    if (redactor != null) {
      redactor.addAll(Set.of(secret));
    }
  }

  @Override
  public Map<String, String> privateState() {
    return privateState;
  }

  @Override
  public <T> T await(String awaited, Callable<Optional<T>> check) throws Exception {
    underWay = true;
    try {
      for (int tries = 1; !isCancelled(); tries++) {
        try {
          Optional<T> result = check.call();
          if (result.isPresent()) {
            return result.get();
          }
          Thread.sleep(PAUSES.after(tries).toMillis());
        } catch (Exception e) {
          if (session.outcomeOf(e) != Outcome.TRY_AGAIN) {
            throw e instanceof RejectedException rejected
                ? new ProviderException("Stopped waiting for " + awaited, e).at(rejected.path())
                : e;
          }
          // Letting it out would repeat the whole operation, which has already done something.
          Thread.sleep(PAUSES.after(tries, Failures.delay(e)).toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new InterruptedException("still waiting for " + awaited);
  }

  @Override
  public synchronized String idempotencyKey() {
    if (idempotencyKey == null) {
      idempotencyKey = UUID.randomUUID().toString();
    }
    return idempotencyKey;
  }

  @Override
  public void checkpoint(Object status) {
    if (checkpoints == null) {
      throw new IllegalStateException("only create and update can make a checkpoint");
    }
    checkpointed = true;
    underWay = true;
    checkpoints.accept(status);
  }

  @Override
  public void checkpoint(State<?, ?> state) {
    checkpoint((Object) state);
  }

  @Override
  public void requestUnanswered() {
    underWay = true;
    onRequest.accept(UnfinishedCreate.UNANSWERED);
  }

  @Override
  public void requestAccepted() {
    underWay = true;
    onRequest.accept(UnfinishedCreate.ACCEPTED);
  }
}
