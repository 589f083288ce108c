package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One wait for a job. What it does not understand counts as not finished. */
final class JobWait {
  private static final Pattern DONE =
      Pattern.compile("(?i)succe(eded|ss|ssful)|done|completed?|finished|ok");
  private static final Pattern FAILED =
      Pattern.compile("(?i)failed|failure|error(ed)?|cancell?ed|aborted");
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int LONGEST_ERROR = 1000;

  private final Job job;
  private final Answer begun;
  private final Context context;
  private Answer last;
  private Request monitor;

  /** Whether the monitor always describes a job, where a Location may give the result itself. */
  private boolean describesAJob;

  /** Whether a job has led to its result by a 303. */
  private boolean isResult;

  JobWait(Job job, Answer begun, Context context) {
    this.job = job;
    this.begun = begun;
    this.context = context;
    last = begun;
    monitor = begun.request;
  }

  Answer run() throws Exception {
    Optional<Request> named = named();
    describesAJob = named.isPresent() || job.statuses.isPresent();
    boolean pending = begun.status() == 202 || begun.status() == 303 || job.statuses.isPresent();
    Optional<Request> first =
        named.or(() -> begun.header("Location").filter(any -> pending).map(begun::follow));
    if (first.isEmpty()) {
      return begun;
    }
    monitor = first.get();
    try {
      return context.await("the server to finish " + begun.request, this::poll);
    } catch (InterruptedException e) {
      throw status(last.json())
          .map(
              word ->
                  new InterruptedException(
                      e.getMessage()
                          + ", whose status is "
                          + word
                          + ". If that means done, the provider must say so"))
          .orElse(e);
    }
  }

  private Optional<Request> named() {
    return job.monitor
        .flatMap(route -> route.tryFill(keys -> Keys.text(begun.json(), keys)))
        .map(path -> begun.request.api.get(path))
        .or(
            () ->
                begun
                    .header("Operation-Location")
                    .or(() -> begun.header("Azure-AsyncOperation"))
                    .map(begun::follow));
  }

  private Optional<Answer> poll() throws InterruptedException {
    Thread.sleep(Math.min(last.retryAfter().toMillis(), LONGEST_PAUSE.toMillis()));
    if (begun.request.method.equals("DELETE") && monitor.url().equals(begun.request.url())) {
      return monitor.find(context).isEmpty() ? Optional.of(begun) : Optional.empty();
    }
    last = new Exchange(monitor, context).run();
    int status = last.status();
    if (status == 202 || status == 303) {
      monitor =
          last.header("Location")
              .filter(any -> status == 303 || !describesAJob)
              .map(last::follow)
              .orElse(monitor);
      describesAJob &= status == 202;
      isResult = status == 303;
      return Optional.empty();
    }
    if (status / 100 == 2) {
      return Optional.of(last)
          .filter(
              answer -> !answer.isPage() && (isResult || isTheObject() || isDone(answer.json())));
    }
    if (status / 100 != 5 && status != 429 && status != 408 && !last.isMissing()) {
      throw new ProviderException(last.describe());
    }
    return Optional.empty();
  }

  /** A Location may be the object's own, whose status says nothing of a job. */
  private boolean isTheObject() {
    String asked = Route.bare(begun.request.url());
    String polled = Route.bare(monitor.url());
    return !describesAJob
        && (polled.equals(asked)
            || (begun.request.method.equals("POST") && Route.parent(polled).equals(asked)));
  }

  private Optional<String> status(JsonNode state) {
    return job.statuses
        .map(own -> Stream.of(own.keys()))
        .orElseGet(() -> Stream.of("status", "state", "phase"))
        .flatMap(keys -> Keys.text(state, keys).stream())
        .findFirst();
  }

  private boolean isDone(JsonNode state) {
    String word = status(state).orElse("");
    boolean failed;
    boolean done;
    if (job.statuses.isPresent()) {
      failed = job.statuses.get().failed().contains(word);
      done = job.statuses.get().done().contains(word);
    } else {
      // Google's JSON leaves out "done" while it is false.
      boolean isOperation =
          describesAJob || Keys.text(state, "name").orElse("").contains("operations/");
      done =
          state.path("done").isBoolean()
              ? state.path("done").asBoolean()
              : word.isEmpty() ? !isOperation : DONE.matcher(word).matches();
      failed = FAILED.matcher(word).matches() || (done && !Keys.isZero(state.path("error")));
    }
    if (failed) {
      String error = state.path("error").toString();
      throw new Job.FailedException(
          "The server's job ended as "
              + (word.isEmpty() ? "failed" : word)
              + (Keys.isZero(state.path("error")) || error.length() > LONGEST_ERROR
                  ? ""
                  : ": " + error));
    }
    return done;
  }
}
