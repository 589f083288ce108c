package dev.loam.engine.lifecycle;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Throttle;
import dev.loam.schema.Diagnostic;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A host's side of one or more {@link Lifecycle} calls: it sets their terms and collects warnings.
 */
public final class Call {
  private final Cancellation cancellation;
  private final List<Diagnostic> warnings = new CopyOnWriteArrayList<>();
  private final Set<String> secrets = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Duration timeout;
  private volatile @Nullable Consumer<String> progress;
  private volatile @Nullable Batch batch;
  private volatile Throttle throttle = Throttle.NONE;
  private volatile boolean retries;
  private volatile boolean isAside;
  private volatile @Nullable Semaphore turn;

  /** Starts a call that only {@link Lifecycle#stop} and its timeout can cancel. */
  public Call() {
    this(new Cancellation());
  }

  /** Starts a call that {@code cancellation} can cancel too. */
  public Call(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /** Has the provider wait out retryable failures, for a host that will not come back to them. */
  public Call retrying() {
    retries = true;
    return this;
  }

  /** Sets a limit on each operation, in place of the provider's own. */
  public Call timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Returns the host's limit on each operation. */
  public Optional<Duration> timeout() {
    return Optional.ofNullable(timeout);
  }

  /** Sends progress messages to {@code listener} instead of the log. */
  public Call onProgress(Consumer<String> listener) {
    progress = listener;
    return this;
  }

  /** Adds secrets that the schema does not mark, such as those that came through references. */
  public Call hiding(Collection<String> more) {
    secrets.addAll(more);
    return this;
  }

  /** Lets the provider serve this call together with others. */
  public Call inBatch(@Nullable Batch others) {
    batch = others;
    turn = others == null ? turn : others.turn;
    return this;
  }

  /**
   * Returns what each request must hold, if this call shares one permit with the rest of a batch.
   */
  public Optional<Semaphore> turn() {
    return Optional.ofNullable(turn);
  }

  /** Makes each request to the provider's API wait its turn. */
  public Call throttledBy(Throttle limit) {
    throttle = limit;
    return this;
  }

  /** Returns a call on the same terms that is not retried, and whose warnings nobody reads. */
  public Call aside() {
    Call aside = new Call(cancellation).hiding(secrets).inBatch(batch).throttledBy(throttle);
    aside.timeout = timeout;
    aside.turn = turn;
    aside.isAside = true;
    return aside;
  }

  /** Returns whether this call came from {@link #aside}. */
  public boolean isAside() {
    return isAside;
  }

  /** Returns the calls that this one may be served with. */
  public Optional<Batch> batch() {
    return Optional.ofNullable(batch);
  }

  /** Returns the limit on requests. */
  public Throttle throttle() {
    return throttle;
  }

  /** Returns the signal that cancels this call. */
  public Cancellation cancellation() {
    return cancellation;
  }

  /** Returns whether the provider should wait out retryable failures. */
  public boolean retries() {
    return retries;
  }

  /** Returns who wants progress messages. */
  public Optional<Consumer<String>> progress() {
    return Optional.ofNullable(progress);
  }

  /** Returns the secrets given to {@link #hiding}. */
  public Set<String> secrets() {
    return Collections.unmodifiableSet(secrets);
  }

  /** Adds a warning, unless it is there already. */
  public void warn(Diagnostic warning) {
    if (!warnings.contains(warning)) {
      warnings.add(warning);
    }
  }

  /** Returns the warnings so far. */
  public List<Diagnostic> warnings() {
    return List.copyOf(warnings);
  }
}
