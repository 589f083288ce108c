package dev.loam.api;

import dev.loam.schema.Diagnostic;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * One operation's link to its host. Loam implements this interface, and may add methods; the
 * testing kit makes one for unit tests.
 *
 * <p>When the user cancels or the deadline passes, Loam interrupts the operation's thread, runs
 * what was given to {@link #onCancel}, and waits for the operation to end.
 */
public interface Context {
  /** Returns whether the operation should stop, because it was cancelled or is out of time. */
  boolean isCancelled();

  /**
   * Runs {@code abort} on another thread if the operation is cancelled before it ends, or at once
   * if it already is. Use it for calls that ignore interrupts: {@code onCancel(statement::cancel)}.
   */
  void onCancel(AutoCloseable abort);

  /** Returns when the operation runs out of time. */
  Instant deadline();

  /**
   * Returns a logger that writes to the host's log, without this operation's secrets. SLF4J and
   * java.util.logging go there too.
   */
  System.Logger log();

  /** Shows the user a warning. */
  void warn(String message);

  /** Shows the user a warning with its own summary, which can point at an attribute. */
  void warn(Diagnostic warning);

  /** Says how the work is going. An action's user sees it; otherwise it is logged. */
  void progress(String message);

  /**
   * Keeps a secret out of this operation's errors, and out of the log where Loam writes that. Those
   * in models already are.
   */
  void redact(String secret);

  /**
   * Returns text that is stored with the object but is no attribute, such as an ETag. Changes to
   * the map are saved with the operation's result or checkpoint. Keys that start with {@code loam.}
   * are Loam's own.
   */
  Map<String, String> privateState();

  /**
   * Calls {@code check} until it returns a value, with growing pauses. A {@link RetryableException}
   * from it counts as not yet. Another {@link RejectedException} comes out as a plain {@link
   * ProviderException}, since the operation may already have made something.
   *
   * @param what what is awaited, for the message on a timeout, such as "the cluster to start"
   * @throws InterruptedException if the operation is cancelled or runs out of time first
   */
  <T> T await(String what, Callable<Optional<T>> check) throws Exception;

  /**
   * Returns a random key that stays the same while this call is retried. The agent and the
   * controller keep a create's key across passes and crashes, and give each new try of an update or
   * a delete a new one.
   */
  String idempotencyKey();

  /**
   * Records that the object exists with these results, in case the operation fails later. Results
   * that are not known yet may be null. After a failed create the object is tainted, and the next
   * apply replaces it. After a failed update it keeps its prior arguments.
   *
   * <p>The agent and the controller store a checkpoint before this returns. Under Terraform it
   * survives an exception and Ctrl-C, but not {@code kill -9}.
   *
   * @param status an instance of the resource's result model
   */
  void checkpoint(Object status);

  /** Like {@link #checkpoint(Object)}, but also records which arguments are in force so far. */
  void checkpoint(State<?, ?> state);

  /**
   * Says that a request which changes something got no clear answer, so it may have taken effect.
   * If a create then fails before any checkpoint, no host creates again until it is known that
   * nothing was made. Loam's HTTP client calls this itself.
   */
  void requestUnanswered();

  /**
   * Like {@link #requestUnanswered}, for a request that the API has accepted. The object may appear
   * at any later time, so it is not enough that {@link Findable#find} finds none.
   */
  void requestAccepted();
}
