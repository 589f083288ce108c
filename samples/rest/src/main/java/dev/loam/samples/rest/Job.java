package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.model.Description;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Size;
import dev.loam.http.Answer;
import dev.loam.http.HttpApi;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Waits for the work that an answer has only begun. */
final class Job {
  record Rules(
      @Description(
              "Where to ask about it, with the answer's `id` as `{id}`. By default, its"
                  + " `Location`.")
          @Matches(Spec.TEMPLATE)
          Optional<String> path,
      @Description("The keys that lead to its status.") String statusKey,
      @Description("The statuses that mean success.") @Size(min = 1) Set<String> done,
      @Description("Those that mean failure.") Set<String> failed,
      @Description("The keys that lead to the new object's id in the finished job.")
          Optional<String> resultKey) {}

  private static final Pattern RUNNING =
      Pattern.compile(
          "(?i)pending|queued|accepted|running|in.?progress|processing|not.?started|started");
  private static final Pattern FAILED = Pattern.compile("(?i)failed|failure|error|cancell?ed");

  private Job() {}

  /** Returns the answer that says that the work is done, or the given one if it names no job. */
  static Answer await(HttpApi api, Answer begun, Spec spec, Context context) throws Exception {
    Optional<Rules> job = spec.job();
    Optional<String> named =
        job.flatMap(Rules::path)
            .flatMap(
                path -> Answers.text(Answers.json(begun), "id").map(id -> Spec.fill(path, id)));
    Optional<String> monitor =
        named.or(() -> begun.location().filter(any -> begun.status() == 202 || job.isPresent()));
    if (monitor.isEmpty()) {
      return begun;
    }
    return context.await(
        "the job at " + monitor.get(),
        () -> {
          Optional<Answer> found = api.get(monitor.get()).find(context);
          if (found.isEmpty() || found.get().status() == 202) {
            return Optional.empty();
          }
          // The location may be the object's own, whose status says nothing of a job.
          boolean isObject = job.isEmpty() && spec.idAt(monitor.get()).isPresent();
          return found.get().status() == 303 || isObject || isDone(Answers.json(found.get()), job)
              ? found
              : Optional.empty();
        });
  }

  private static boolean isDone(Value state, Optional<Rules> job) {
    String status =
        job.map(Rules::statusKey)
            .map(Stream::of)
            .orElseGet(() -> Stream.of("status", "state"))
            .flatMap(key -> Answers.text(state, key).stream())
            .findFirst()
            .orElse("");
    if (job.map(given -> given.failed().contains(status))
        .orElse(FAILED.matcher(status).matches())) {
      throw new ProviderException("The server's job ended as " + status);
    }
    return job.map(given -> given.done().contains(status))
        .orElse(
            !RUNNING.matcher(status).matches()
                && !Answers.text(state, "done").equals(Optional.of("false")));
  }
}
