package dev.loam.http;

import dev.loam.api.ProviderException;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/**
 * How an API reports on work that an answer has only begun.
 *
 * <pre>{@code
 * Job.at("/jobs/{id}").statusAt("phase", Set.of("ok"), Set.of("bad"))
 * }</pre>
 *
 * @see Answer#await(Job, Context)
 */
public final class Job {
  /** The server has said that a job failed. It may have made or changed something even so. */
  public static final class FailedException extends ProviderException {
    private static final long serialVersionUID = 1;

    FailedException(String message) {
      super(message);
    }
  }

  record Statuses(String keys, Set<String> done, Set<String> failed) {}

  final Optional<Route> monitor;
  final Optional<Statuses> statuses;

  private Job(Optional<Route> monitor, Optional<Statuses> statuses) {
    this.monitor = monitor;
    this.statuses = statuses;
  }

  /**
   * Returns the job of RFC 9110 and of Microsoft's and Google's guidelines. It is at the answer's
   * {@code Operation-Location} or {@code Azure-AsyncOperation}, or at the {@code Location} of a
   * 202. It is done once it has {@code "done": true} or a {@code status} or {@code state} such as
   * {@code Succeeded}, or once a {@code Location} gives something that has none of those. With any
   * other status it is still running.
   */
  public static Job standard() {
    return new Job(Optional.empty(), Optional.empty());
  }

  /**
   * Returns a job that is at a path. Each {@code {keys}} in the path is filled from the answer that
   * began the job, and {@code {+keys}} keeps slashes, as {@code /{+name}} needs for Google's.
   */
  public static Job at(String path) {
    return new Job(Optional.of(new Route("GET", path)), Optional.empty());
  }

  /**
   * Returns this job with statuses of its own. With any other status it is still running.
   *
   * @param keys lead to the status, with dots between them
   */
  public Job statusAt(String keys, Collection<String> done, Collection<String> failed) {
    return new Job(monitor, Optional.of(new Statuses(keys, Set.copyOf(done), Set.copyOf(failed))));
  }
}
